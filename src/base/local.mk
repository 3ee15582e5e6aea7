noinst_LIBRARIES += libbase.a
libbase_a_SOURCES = \
	src/base/array.c src/base/array.h \
	src/base/buffer.c src/base/buffer.h \
	src/base/class_name.c src/base/class_name.h \
	src/base/error.c src/base/error.h \
	src/base/file.c src/base/file.h \
	src/base/intern.c src/base/intern.h \
	src/base/map.c src/base/map.h \
	src/base/mutf8.c src/base/mutf8.h \
	src/base/nearest.c src/base/nearest.h \
	src/base/quantity.c src/base/quantity.h \
	src/base/pages.h \
	src/base/random.h \
	src/base/time.h \
	src/base/varint.h
