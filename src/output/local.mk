noinst_LIBRARIES += liboutput.a
liboutput_a_SOURCES = \
	src/output/chrome.c \
	src/output/calls.h src/output/calls_dot.c src/output/calls_json.c src/output/calls_text.c \
	src/output/collapsed.c \
	src/output/diff_text.c src/output/diff_text.h \
	src/output/format.h \
	src/output/formats.c \
	src/output/info.c src/output/info.h \
	src/output/jfr.c src/output/jfr_bytes.h \
	src/output/jfr_file.c src/output/jfr_file.h \
	src/output/jfr_metadata.c src/output/jfr_metadata.h \
	src/output/jfr_pools.c src/output/jfr_pools.h \
	src/output/jsonl.c src/output/jsonl.h \
	src/output/names.c src/output/names.h \
	src/output/pprof.c src/output/protobuf.h \
	src/output/report.c src/output/report.h \
	src/output/report_series.c src/output/report_series.h \
	src/output/speedscope.c \
	src/output/svg.c \
	src/output/table.c src/output/table.h \
	src/output/text.c src/output/text.h \
	src/output/track.c src/output/track.h
