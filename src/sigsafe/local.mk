noinst_LIBRARIES += libsigsafe.a
libsigsafe_a_SOURCES = \
	$(native_sigsafe_sources) \
	src/sigsafe/capture.c src/sigsafe/capture.h \
	src/sigsafe/code_cache.c src/sigsafe/code_cache.h \
	src/sigsafe/futex.h \
	src/sigsafe/handler.c src/sigsafe/handler.h \
	src/sigsafe/heap_view.c src/sigsafe/heap_view.h \
	src/sigsafe/inquiry.c src/sigsafe/inquiry.h \
	src/sigsafe/jvm_layout.h \
	src/sigsafe/kernel_ring.c src/sigsafe/kernel_ring.h \
	src/sigsafe/monitor.c src/sigsafe/monitor.h \
	src/sigsafe/own_thread.c src/sigsafe/own_thread.h \
	src/sigsafe/labels.c src/sigsafe/labels.h \
	src/sigsafe/postponed.c src/sigsafe/postponed.h \
	src/sigsafe/raw_frame.h \
	src/sigsafe/restart.c src/sigsafe/restart.h \
	src/sigsafe/ring.c src/sigsafe/ring.h \
	src/sigsafe/stack_view.c src/sigsafe/stack_view.h \
	src/sigsafe/thread_clock.c src/sigsafe/thread_clock.h \
	src/sigsafe/virtual_thread.c src/sigsafe/virtual_thread.h \
	src/sigsafe/walk.c src/sigsafe/walk.h \
	src/sigsafe/walk_agct.c \
	src/sigsafe/walk_steps.c src/sigsafe/walk_steps.h \
	src/sigsafe/walk_virtual.h \
	src/sigsafe/x86_64/frame.h \
	src/sigsafe/x86_64/frozen_frames.c \
	src/sigsafe/x86_64/prologue.c src/sigsafe/x86_64/prologue.h \
	src/sigsafe/x86_64/system_call.c src/sigsafe/x86_64/system_call.h \
	src/sigsafe/x86_64/top_frame.c
