#include "agent/native/rule_probe.h"

#include "sigsafe/x86_64/native_abi.h"

/* A made-up value is an origin in the top byte, where no real address has one, and an offset. */
enum origin {
    FROM_SP = 1,
    FROM_FP,
    FROM_ELSEWHERE,
    FROM_FIRST_LOAD
};

enum {
    ORIGIN_SHIFT = 56,
    ZERO_OFFSET = 1 << 30
};

static unw_word_t made_up(unsigned origin)
{
    return (unw_word_t)origin << ORIGIN_SHIFT | ZERO_OFFSET;
}

bool probe_is_made_up(unw_word_t address)
{
    return address >> ORIGIN_SHIFT;
}

unw_word_t probe_register(struct rule_probe *probe, unw_regnum_t number)
{
    if (number == UNW_REG_IP)
        return probe->pc;
    if (number == UNW_REG_SP)
        return made_up(FROM_SP);
    return made_up(number == ABI_DWARF_FP ? FROM_FP : FROM_ELSEWHERE);
}

unw_word_t probe_load(struct rule_probe *probe, unw_word_t address)
{
    for (unsigned i = 0; i < probe->load_count; i++)
        if (probe->loaded_from[i] == address)
            return made_up(FROM_FIRST_LOAD + i);
    if (probe->load_count == PROBE_MAX_LOADS)
        return made_up(FROM_ELSEWHERE);
    probe->loaded_from[probe->load_count] = address;
    return made_up(FROM_FIRST_LOAD + probe->load_count++);
}

/* The address that the value was loaded from, or 0. */
static unw_word_t source_of(const struct rule_probe *probe, unw_word_t value)
{
    for (unsigned i = 0; i < probe->load_count; i++)
        if (value == made_up(FROM_FIRST_LOAD + i))
            return probe->loaded_from[i];
    return 0;
}

static bool fits(unw_word_t bytes, unsigned bits)
{
    return bytes % ABI_WORD == 0 && bytes / ABI_WORD < 1U << bits;
}

static uint32_t rule_if_fits(enum rule_kind kind, unw_word_t offset, unw_word_t fp_below_cfa)
{
    if (!fits(offset, RULE_OFFSET_BITS) || !fits(fp_below_cfa, RULE_FP_SLOT_BITS))
        return RULE_STOP;
    return rule_of(kind, (uint32_t)(offset / ABI_WORD), (uint32_t)(fp_below_cfa / ABI_WORD));
}

static uint32_t classify(const struct rule_probe *probe, struct registers caller)
{
    unw_word_t sp = made_up(FROM_SP);
    unw_word_t fp = made_up(FROM_FP);
    unw_word_t cfa = caller.sp;
    if (!caller.pc)
        return RULE_ROOT;
    if (source_of(probe, caller.pc) == sp + ABI_CONTEXT_PC &&
        source_of(probe, cfa) == sp + ABI_CONTEXT_SP)
        return RULE_SIGNAL;
    if (source_of(probe, caller.pc) != cfa - ABI_RETURN_BELOW_CFA)
        return RULE_STOP;
    if (source_of(probe, cfa) && source_of(probe, caller.fp) == fp)
        return rule_if_fits(RULE_REALIGNED, fp - source_of(probe, cfa), 0);

    unw_word_t fp_below_cfa = caller.fp == fp ? 0 : cfa - source_of(probe, caller.fp);
    if (cfa >> ORIGIN_SHIFT == FROM_SP)
        return rule_if_fits(RULE_SP, cfa - sp, fp_below_cfa);
    if (cfa >> ORIGIN_SHIFT == FROM_FP)
        return rule_if_fits(RULE_FP, cfa - fp, fp_below_cfa);
    return rule_if_fits(RULE_SAVED_SP, source_of(probe, cfa - ABI_WORD) - sp, fp_below_cfa);
}

uint32_t probe_rule(struct rule_probe *probe, unw_addr_space_t space, void *argument, void *state)
{
    unw_cursor_t cursor;
    probe->load_count = 0;
    if (unw_init_remote(&cursor, space, argument) < 0 || unw_apply_reg_state(&cursor, state) < 0)
        return RULE_STOP;
    struct registers caller = {0};
    /* Each of these fails, and leaves 0, for a register that the state calls undefined. */
    unw_get_reg(&cursor, UNW_REG_IP, &caller.pc);
    unw_get_reg(&cursor, UNW_REG_SP, &caller.sp);
    unw_get_reg(&cursor, ABI_DWARF_FP, &caller.fp);
    return classify(probe, caller);
}
