# Tests and their fixtures are found by name, and built into build-tests/.
# docs/development.md says which folder holds what.

EXTRA_DIST += tests
TEST_LIBS += $(PACKAGES_LIBS) -ldl -lm

tests_from = $(patsubst $(srcdir)/tests/$(1),build-tests/$(2), \
	$(shell find $(srcdir)/tests -path '$(srcdir)/tests/$(subst %,*,$(1))'))
unit_tests = $(call tests_from,unit/%.c,unit/%.test)
fuzz_replays = $(call tests_from,fuzz/%.c,fuzz/%.test)
support_objects = $(call tests_from,support/%.c,support/%.o)
jni_libraries = $(call tests_from,jni/%.c,jni/lib%.so)
test_programs = $(call tests_from,programs/%.c,programs/%)

# A test links against every archive, and so takes only the objects that it calls.
test_archives = build-tests/libsupport.a $(noinst_LIBRARIES)
link_test = $(CC) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) \
	-Wl,--start-group $(test_archives) -Wl,--end-group -Wl,--as-needed $(TEST_LIBS)
# Fixtures take none of the user's flags, because tests rely on the shape of their code.
compile_fixture = $(CC) -I. $(AM_CPPFLAGS) $(AM_CFLAGS) -O2 -g -MMD -MP -MF $@.d -o $@ $<
compile_java = $(MKDIR_P) $(basename $@) && $(JAVAC) $(JAVACFLAGS) -g -d $(basename $@) \
	-cp "$$(printf %s: $(TEST_JARS))$(basename $@)" $(filter %.java,$^) && touch $@

.PRECIOUS: build-tests/%.o
build-tests/%.o: tests/%.c
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(COMPILE) -I$(srcdir)/tests $(PACKAGES_CFLAGS) -MMD -MP -c -o $@ $<

build-tests/libsupport.a: $(support_objects)
	$(AM_V_AR)rm -f $@ && $(AR) $(ARFLAGS) $@ $^ && $(RANLIB) $@

build-tests/unit/%.test: build-tests/unit/%.o $(test_archives)
	$(AM_V_CCLD)$(link_test) $(TEST_LDFLAGS)

build-tests/fuzz/%.test: build-tests/fuzz/%.o build-tests/fuzz_replay.o $(test_archives)
	$(AM_V_CCLD)$(link_test)

build-tests/fuzz/%.fuzzer: build-tests/fuzz/%.o $(test_archives)
	$(AM_V_CCLD)$(link_test) -fsanitize=fuzzer

build-tests/jni/lib%.so: tests/jni/%.c
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(compile_fixture) -shared -Wno-missing-prototypes $(FIXTURE_FLAGS) -ldl

build-tests/programs/%: tests/programs/%.c
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(compile_fixture) $(FIXTURE_FLAGS)

build-tests/classes.stamp: $(wildcard $(srcdir)/tests/java/*.java) $(TEST_JARS)
	$(AM_V_GEN)$(compile_java)

.PHONY: generated-sources test-fixtures unit-tests
generated-sources: config.h $(BUILT_SOURCES)
test-fixtures: build-tests/classes.stamp $(jni_libraries) $(test_programs)
unit-tests: $(unit_tests) $(fuzz_replays)

check-local: test-fixtures unit-tests
	@SAMPLER_BUILD=. $(srcdir)/tests/run --no-build $(TESTS_TO_RUN)

clean-local:
	rm -rf build-tests build-bench

-include $(shell find build-tests -name '*.d' -type f 2>/dev/null)

.PHONY: print-lint-flags print-compile
print-lint-flags:
	@echo $(DEFS) -I. $(AM_CPPFLAGS) -I$(srcdir)/tests $(PACKAGES_CFLAGS) $(AM_CFLAGS) \
		-Wno-missing-prototypes -fno-caret-diagnostics
print-compile:
	@:$(info $(COMPILE) $(PACKAGES_CFLAGS))
