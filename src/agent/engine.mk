# What a program that runs the engine links, besides libschema.a and libbase.a.
ENGINE_LIBS = libengine.a libreader.a libclassfile.a libnative.a libbackground.a libsigsafe.a
ENGINE_LDLIBS = $(URCU_LIBS) $(native_libs) -ldl -lm -lrt

noinst_LIBRARIES += libbackground.a
libbackground_a_SOURCES = src/agent/background.c src/agent/background.h

noinst_LIBRARIES += libengine.a
libengine_a_SOURCES = \
	src/agent/engine.c src/agent/engine.h \
	src/agent/cpu/account.c src/agent/cpu/account.h \
	src/agent/cpu/clocks.c src/agent/cpu/clocks.h \
	src/agent/cpu/cpu.c src/agent/cpu/cpu.h \
	src/agent/cpu/cpu_thread.h \
	src/agent/cpu/perf.c src/agent/cpu/perf.h \
	src/agent/cpu/signals.c src/agent/cpu/signals.h \
	src/agent/cpu/steering.c src/agent/cpu/steering.h \
	src/agent/cpu/timers.c src/agent/cpu/timers.h \
	src/agent/cpu/waits.c src/agent/cpu/waits.h \
	src/agent/jvm/heap.c src/agent/jvm/heap.h \
	src/agent/jvm/boot_class.h \
	src/agent/jvm/jvm.c src/agent/jvm/jvm.h \
	src/agent/jvm/klass.c src/agent/jvm/klass.h \
	src/agent/jvm/layout.c src/agent/jvm/layout.h \
	src/agent/jvm/metadata.c src/agent/jvm/metadata.h \
	src/agent/jvm/method_ids.c src/agent/jvm/method_ids.h \
	src/agent/jvm/peek.c src/agent/jvm/peek.h \
	src/agent/jvm/perf_data.c src/agent/jvm/perf_data.h \
	src/agent/jvm/self_test.c src/agent/jvm/self_test.h \
	src/agent/jvm/vmstructs.c src/agent/jvm/vmstructs.h \
	src/agent/jvm/whole_name.c src/agent/jvm/whole_name.h \
	src/agent/memory/alloc.c src/agent/memory/alloc.h \
	src/agent/memory/live.c src/agent/memory/live.h \
	src/agent/memory/spacing.c src/agent/memory/spacing.h \
	src/agent/memory/tracked.c src/agent/memory/tracked.h \
	src/agent/resolve/compiled.c src/agent/resolve/compiled.h \
	src/agent/resolve/method_id.c src/agent/resolve/method_id.h \
	src/agent/resolve/methods.c src/agent/resolve/methods.h \
	src/agent/resolve/resolve.c src/agent/resolve/resolve.h \
	src/agent/resolve/stubs.c src/agent/resolve/stubs.h \
	src/agent/resolve/unloading.c src/agent/resolve/unloading.h \
	src/agent/source/emit.c src/agent/source/emit.h \
	src/agent/source/ticks.c src/agent/source/ticks.h \
	src/agent/source/source.h \
	src/agent/source/sources.c \
	src/agent/threads/names.c \
	src/agent/threads/news.c src/agent/threads/news.h \
	src/agent/threads/pinned.c src/agent/threads/pinned.h \
	src/agent/threads/table.c src/agent/threads/table.h \
	src/agent/threads/threads.c src/agent/threads/threads.h \
	src/agent/virtual/learn.c src/agent/virtual/learn.h \
	src/agent/virtual/mounts.c src/agent/virtual/mounts.h \
	src/agent/virtual/repair.c src/agent/virtual/repair.h \
	src/agent/virtual/virtual.c src/agent/virtual/virtual.h \
	src/agent/vitals/pauses.c src/agent/vitals/pauses.h \
	src/agent/vitals/vitals.c src/agent/vitals/vitals.h \
	src/agent/writer/counters.c src/agent/writer/counters.h \
	src/agent/writer/deliver.c src/agent/writer/deliver.h \
	src/agent/writer/header.c src/agent/writer/header.h \
	src/agent/writer/rings.c src/agent/writer/rings.h \
	src/agent/writer/writer.c src/agent/writer/writer.h
