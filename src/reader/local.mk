noinst_LIBRARIES += libreader.a
libreader_a_SOURCES = \
	src/reader/bounds.h \
	src/reader/collapsed.c src/reader/collapsed.h \
	src/reader/collapsed_frame.c src/reader/collapsed_frame.h \
	src/reader/dictionary.c src/reader/dictionary.h \
	src/reader/input.c src/reader/input.h \
	src/reader/jfr/chunk.c src/reader/jfr/chunk.h \
	src/reader/jfr/chunks.c src/reader/jfr/chunks.h \
	src/reader/jfr/collections.c \
	src/reader/jfr/constants.c src/reader/jfr/constants.h \
	src/reader/jfr/events.c src/reader/jfr/events.h \
	src/reader/jfr/import.c src/reader/jfr/import.h \
	src/reader/jfr/metadata.c src/reader/jfr/metadata.h \
	src/reader/jfr/samples.c \
	src/reader/jfr/survey.c src/reader/jfr/survey.h \
	src/reader/paths.c src/reader/paths.h \
	src/reader/reader.c src/reader/reader.h \
	src/reader/segment.c src/reader/segment.h \
	src/reader/source.c src/reader/source.h \
	src/reader/type_table.c src/reader/type_table.h
