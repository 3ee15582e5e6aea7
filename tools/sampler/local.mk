noinst_LIBRARIES += libverbs.a
libverbs_a_SOURCES = \
	tools/sampler/command.c tools/sampler/command.h \
	tools/sampler/conversion.c tools/sampler/conversion.h \
	tools/sampler/convert.c \
	tools/sampler/destination.c tools/sampler/destination.h \
	tools/sampler/diff.c \
	tools/sampler/help.c tools/sampler/help.h \
	tools/sampler/info.c \
	tools/sampler/report.c \
	tools/sampler/selectors.c tools/sampler/selectors.h \
	tools/sampler/verb.h \
	tools/sampler/verbs.c

# In the order of their dependencies.
tool_archives = libverbs.a liboutput.a libmodel.a libreader.a libschema.a libbase.a
tool_libs = -liberty $(JANSSON_LIBS) $(ZSTD_LIBS) $(ZLIB_LIBS) -lm
TEST_LIBS += -liberty

bin_PROGRAMS += sampler
sampler_SOURCES = tools/sampler/main.c
sampler_LDADD = $(tool_archives) $(tool_libs)
sampler_DEPENDENCIES = $(tool_archives)
