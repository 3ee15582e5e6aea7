noinst_LIBRARIES += libencoder.a
libencoder_a_SOURCES = \
	src/encoder/blocks.c src/encoder/blocks.h \
	src/encoder/definitions.c src/encoder/definitions.h \
	src/encoder/encoder.c src/encoder/encoder.h \
	src/encoder/paths.c src/encoder/paths.h

build-tests/unit/encoder/no_memory.test: TEST_LDFLAGS = \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
