noinst_LIBRARIES += libmodel.a
libmodel_a_SOURCES = \
	src/model/call_edges.c src/model/call_edges.h \
	src/model/calls.c src/model/calls.h \
	src/model/census.c src/model/census.h \
	src/model/collector.c src/model/collector.h \
	src/model/custom_series.c src/model/custom_series.h \
	src/model/demangle.c src/model/demangle.h \
	src/model/description.c \
	src/model/diff.c src/model/diff.h \
	src/model/event_log.c src/model/event_log.h \
	src/model/filter.c src/model/filter.h \
	src/model/functions.c src/model/functions.h \
	src/model/idle.c src/model/idle.h \
	src/model/intake.c src/model/intake.h \
	src/model/layout.c src/model/layout.h \
	src/model/load.c src/model/load.h \
	src/model/memory.c src/model/memory.h \
	src/model/noise.c src/model/noise.h \
	src/model/origins.c src/model/origins.h \
	src/model/profile.c src/model/profile.h \
	src/model/progress.c src/model/progress.h \
	src/model/selection.c src/model/selection.h \
	src/model/series.h \
	src/model/single_calls.c src/model/single_calls.h \
	src/model/slice.c src/model/slice.h \
	src/model/slow_calls.c src/model/slow_calls.h \
	src/model/stable_name.c src/model/stable_name.h \
	src/model/texts.h \
	src/model/timeline.c \
	src/model/totals.c src/model/totals.h \
	src/model/tree.c src/model/tree.h
