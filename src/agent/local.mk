noinst_LIBRARIES += librecording.a
librecording_a_SOURCES = \
	src/agent/control/commands.c src/agent/control/control.h \
	src/agent/control/keeper.c src/agent/control/keeper.h \
	src/agent/control/session.c src/agent/control/session.h \
	src/agent/control/subscription.c \
	src/agent/recording/budget.c src/agent/recording/budget.h \
	src/agent/recording/recording.c src/agent/recording/recording.h \
	src/agent/recording/status.c src/agent/recording/status.h \
	src/agent/recording/roster.c src/agent/recording/roster.h \
	src/agent/recording/tailor.c src/agent/recording/tailor.h \
	src/agent/sink/sink.c src/agent/sink/sink.h

agentexecdir = $(libdir)
agentexec_PROGRAMS = libsampler.so
agent_archives = librecording.a $(ENGINE_LIBS) libprotocol.a liboutlet.a libencoder.a libschema.a libbase.a
libsampler_so_SOURCES = src/agent/entry.c
libsampler_so_DEPENDENCIES = $(agent_archives) src/agent/exports.map
libsampler_so_LDADD = $(agent_archives) $(ENGINE_LDLIBS) $(ZSTD_LIBS) -ldl
# now: a signal handler must not bind symbols. nodelete: the JVM closes an agent that it refuses.
# The old kind of search path holds for the libraries' own needs too, when they lie beside us.
libsampler_so_LDFLAGS = -shared -Wl,-soname,libsampler.so -Wl,-z,now,-z,nodelete,-z,defs \
	-Wl,--as-needed -Wl,--version-script=$(srcdir)/src/agent/exports.map \
	-Wl,--disable-new-dtags,-rpath,'$$ORIGIN'
EXTRA_DIST += src/agent/exports.map
