noinst_LIBRARIES += libschema.a
libschema_a_SOURCES = \
	src/schema/catalog.c src/schema/catalog.h \
	src/schema/custom.c src/schema/custom.h \
	src/schema/event.h \
	src/schema/event_types.c src/schema/event_types.h \
	src/schema/file_name.c src/schema/file_name.h \
	src/schema/histogram.c src/schema/histogram.h \
	src/schema/stack.h \
	src/schema/trace_pattern.c src/schema/trace_pattern.h \
	src/schema/jfr_layout.h \
	src/schema/lanes.c src/schema/lanes.h \
	src/schema/layout.c src/schema/layout.h \
	src/schema/option_types.c src/schema/option_value.c \
	src/schema/options.c src/schema/options.h
