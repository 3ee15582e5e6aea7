noinst_LIBRARIES += libencoder.a
libencoder_a_SOURCES = \
	src/encoder/blocks.c src/encoder/blocks.h \
	src/encoder/definitions.c src/encoder/definitions.h \
	src/encoder/encoder.c src/encoder/encoder.h \
	src/encoder/paths.c src/encoder/paths.h
