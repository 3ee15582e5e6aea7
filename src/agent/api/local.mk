pkginclude_HEADERS = include/sampler/sampler.h

libengine_a_SOURCES += \
	src/agent/api/batches.c src/agent/api/batches.h \
	src/agent/api/custom.c src/agent/api/custom.h \
	src/agent/api/custom_records.c src/agent/api/custom_records.h \
	src/agent/api/labels.c src/agent/api/labels.h \
	src/agent/api/machine.c src/agent/api/machine.h \
	src/agent/api/periodic.c src/agent/api/periodic.h \
	src/agent/api/rows.h \
	src/agent/api/snapshot.c src/agent/api/snapshot.h

# The entry points: nothing in the agent calls them, so an archive would not give them up.
libsampler_so_SOURCES += \
	src/agent/api/bridge.c src/agent/api/bridge.h \
	src/agent/api/c_control.c src/agent/api/c_labels.c \
	src/agent/api/natives.c src/agent/api/natives.h \
	src/agent/api/scratch.c src/agent/api/scratch.h \
	src/agent/api/stream.c src/agent/api/stream.h

build-tests/jni/libc_api.so: libsampler.so
build-tests/jni/libc_api.so: FIXTURE_FLAGS = -L. -lsampler -Wl,-rpath,'$$ORIGIN/../..'
