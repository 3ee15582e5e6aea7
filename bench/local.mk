# The benchmarks' workloads and helpers, found by name and built into build-bench/.

EXTRA_DIST += bench

bench_from = $(patsubst $(srcdir)/bench/$(1),build-bench/$(2), \
	$(wildcard $(srcdir)/bench/$(subst %,*,$(1))))

build-bench/programs/%: bench/programs/%.c $(noinst_LIBRARIES)
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(COMPILE) $(PACKAGES_CFLAGS) $(LDFLAGS) -o $@ $< \
		-Wl,--start-group $(noinst_LIBRARIES) -Wl,--end-group -Wl,--as-needed $(TEST_LIBS)

build-bench/jni/lib%.so: bench/jni/%.c
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(compile_fixture) -shared -Wno-missing-prototypes

build-bench/classes.stamp: $(wildcard $(srcdir)/bench/java/*.java) $(TEST_JARS)
	$(AM_V_GEN)$(compile_java)

.PHONY: bench-fixtures
bench-fixtures: build-bench/classes.stamp build-tests/classes.stamp build-tests/programs/no-perf \
	$(call bench_from,programs/%.c,programs/%) $(call bench_from,jni/%.c,jni/lib%.so)
