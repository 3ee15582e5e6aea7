# The agent, linked with tests/agents/checked.c in front of its walker.
checked_wraps = walk_interrupted resolve_stack layout_learn_structures method_ids_enable \
	timers_new_clock
build-tests/agents/libchecked.so: build-tests/agents/checked.o libsampler.so
	$(AM_V_CCLD)$(CC) $(AM_CFLAGS) $(CFLAGS) $(libsampler_so_LDFLAGS) $(LDFLAGS) -o $@ $< \
		$(checked_wraps:%=-Wl,--wrap=%) $(libsampler_so_OBJECTS) $(libsampler_so_LDADD)
test-fixtures: build-tests/agents/libchecked.so
