noinst_LIBRARIES += libverbs.a
libverbs_a_SOURCES = \
	tools/sampler/calls.c \
	tools/sampler/command.c tools/sampler/command.h \
	tools/sampler/conversion.c tools/sampler/conversion.h \
	tools/sampler/convert.c \
	tools/sampler/depot.c tools/sampler/depot.h \
	tools/sampler/destination.c tools/sampler/destination.h \
	tools/sampler/diff.c \
	tools/sampler/doctor.c \
	tools/sampler/dump.c \
	tools/sampler/help.c tools/sampler/help.h \
	tools/sampler/info.c \
	tools/sampler/launcher.c tools/sampler/launcher.h \
	tools/sampler/outcome.c tools/sampler/outcome.h \
	tools/sampler/ps.c \
	tools/sampler/reception.c tools/sampler/reception.h \
	tools/sampler/record.c \
	tools/sampler/recording_flags.c tools/sampler/recording_flags.h \
	tools/sampler/remote.c tools/sampler/remote.h \
	tools/sampler/report.c \
	tools/sampler/selectors.c tools/sampler/selectors.h \
	tools/sampler/serve.c \
	tools/sampler/start.c \
	tools/sampler/status.c \
	tools/sampler/stop.c \
	tools/sampler/stream.c \
	tools/sampler/top.c \
	tools/sampler/verb.h \
	tools/sampler/verbs.c

# In the order of their dependencies.
tool_archives = libverbs.a liblive.a libattach.a libprotocol.a liboutlet.a liboutput.a libmodel.a libreader.a libschema.a libbase.a
tool_libs = -liberty $(EVENT_LIBS) $(NCURSES_LIBS) $(JANSSON_LIBS) $(ZSTD_LIBS) $(ZLIB_LIBS) -ldl -lm
TEST_LIBS += -liberty

bin_PROGRAMS += sampler
sampler_SOURCES = tools/sampler/main.c
sampler_LDADD = $(tool_archives) $(tool_libs)
sampler_DEPENDENCIES = $(tool_archives)
