/* Turns one of libunwind's opaque register states into a rule, by letting libunwind apply it to
 * made-up registers and a made-up stack whose every value says where it came from. */
#pragma once

#include <libunwind.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    PROBE_MAX_LOADS = 24
};

/* The accessors of the address space pass their requests on to this. */
struct rule_probe {
    unw_word_t pc;
    unsigned load_count;
    unw_word_t loaded_from[PROBE_MAX_LOADS];
};

unw_word_t probe_register(struct rule_probe *probe, unw_regnum_t number);
bool probe_is_made_up(unw_word_t address);
unw_word_t probe_load(struct rule_probe *probe, unw_word_t address);

/* The rule at `probe->pc`. `argument` is what the accessors expect. */
uint32_t probe_rule(struct rule_probe *probe, unw_addr_space_t space, void *argument, void *state);
