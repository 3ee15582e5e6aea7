liboutput_a_SOURCES += \
	src/output/html.c src/output/html.h \
	src/output/html_calls.c \
	src/output/html_custom.c \
	src/output/html_diff.c \
	src/output/html_page.c src/output/html_page.h \
	src/output/html_parts.h \
	src/output/html_summary.c \
	src/output/html_tree.c

# A module comes after those whose values it needs as it loads.
page_sources = $(addprefix src/output/page/, \
	theme.css layout.css table.css page.html \
	dom.js memo.js format.js kinds.js names.js state.js \
	columns.js tree.js thread_roots.js diff.js custom.js profile.js \
	selection.js subject.js slow_samples.js \
	boxes.js flame_layout.js flame_paint.js flame_tooltip.js flame.js \
	timeline_paint.js timeline.js table.js methods.js details.js legend.js subject_view.js \
	filters.js call_tree.js slow_calls.js header.js tabs.js controls.js live.js main.js)

EXTRA_DIST += $(page_sources) src/output/page/join \
	eslint.config.js package.json package-lock.json tsconfig.json
CLEANFILES += src/output/page/shell.html

src/output/html_page.$(OBJEXT): src/output/page/shell.html
src/output/page/shell.html: src/output/page/join $(page_sources)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(SHELL) $^ >$@.new && mv $@.new $@

recording_writers = build-tests/programs/write_recording build-tests/programs/write_excess
$(recording_writers): libencoder.a libschema.a libbase.a
$(recording_writers): FIXTURE_FLAGS = $(CFLAGS) $(LDFLAGS) $(filter %.a,$^) \
	$(JANSSON_LIBS) $(ZSTD_LIBS)
