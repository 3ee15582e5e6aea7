noinst_LIBRARIES += libclassfile.a
libclassfile_a_SOURCES = \
	src/classfile/bytes.h \
	src/classfile/binder_class.c src/classfile/binder_class.h \
	src/classfile/callees.c src/classfile/callees.h \
	src/classfile/class_file.c src/classfile/class_file.h \
	src/classfile/class_path.c src/classfile/class_path.h \
	src/classfile/code.c src/classfile/code.h \
	src/classfile/constructor.c src/classfile/constructor.h \
	src/classfile/frames.c src/classfile/frames.h \
	src/classfile/new_class.c src/classfile/new_class.h \
	src/classfile/pool.c src/classfile/pool.h \
	src/classfile/probe_class.c src/classfile/probe_class.h \
	src/classfile/rewrite.c src/classfile/rewrite.h \
	src/classfile/rewrite_method.c src/classfile/rewrite_method.h \
	src/classfile/rewrite_tables.c

# The tests' JNI library that rewrites classes for ASM to check.
rewriter_sources = $(addprefix $(srcdir)/,$(filter %.c,$(libclassfile_a_SOURCES) $(libbase_a_SOURCES)))
build-tests/jni/librewriter.so: $(rewriter_sources)
build-tests/jni/librewriter.so: FIXTURE_FLAGS = $(rewriter_sources) $(XXHASH_LIBS)
