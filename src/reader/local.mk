noinst_LIBRARIES += libreader.a
libreader_a_SOURCES = \
	src/reader/bounds.h \
	src/reader/dictionary.c src/reader/dictionary.h \
	src/reader/input.c src/reader/input.h \
	src/reader/paths.c src/reader/paths.h \
	src/reader/reader.c src/reader/reader.h \
	src/reader/segment.c src/reader/segment.h \
	src/reader/type_table.c src/reader/type_table.h
