#include "sigsafe/native_unwind.h"

#include "sigsafe/x86_64/native_abi.h"

enum {
    LOWEST_CODE_ADDRESS = 1 << 16,
    MAX_GUESSED_FRAME_BYTES = 1 << 18
};

_Static_assert(ABI_ADDRESS_BITS - RULE_CACHE_BITS + RULE_BITS <= 64, "a cache entry is one word");

static inline enum native_step step_to(struct registers *frame, struct registers caller)
{
    if (caller.sp <= frame->sp || caller.pc < LOWEST_CODE_ADDRESS || caller.pc >> ABI_ADDRESS_BITS)
        return NATIVE_STUCK;
    *frame = caller;
    return NATIVE_STEPPED;
}

/* `fp_address` is where the caller's fp was saved, or 0. */
static inline enum native_step return_to(struct registers *frame, uintptr_t cfa,
                                         uintptr_t fp_address, struct stack_view *stack)
{
    struct registers caller = {.sp = cfa, .fp = frame->fp};
    if (!stack_read(stack, cfa - ABI_RETURN_BELOW_CFA, &caller.pc))
        return NATIVE_STUCK;
    /* In an epilogue the rule still names the slot, now below sp, that fp was restored from. */
    if (fp_address && !stack_read(stack, fp_address, &caller.fp) && fp_address >= frame->sp)
        return NATIVE_STUCK;
    return step_to(frame, caller);
}

static enum native_step return_from_signal(struct registers *frame, struct stack_view *stack)
{
    struct registers caller;
    if (!stack_read(stack, frame->sp + ABI_CONTEXT_PC, &caller.pc) ||
        !stack_read(stack, frame->sp + ABI_CONTEXT_SP, &caller.sp) ||
        !stack_read(stack, frame->sp + ABI_CONTEXT_FP, &caller.fp))
        return NATIVE_STUCK;
    caller.pc++; /* it will be taken for a return address, and looked up one byte lower */
    return step_to(frame, caller);
}

static inline enum native_step apply(uint32_t rule, struct registers *frame,
                                     struct stack_view *stack)
{
    uintptr_t offset = rule_offset_bytes(rule);
    uintptr_t cfa;
    switch (rule_kind(rule)) {
    case RULE_SP:
        cfa = frame->sp + offset;
        break;
    case RULE_FP:
        cfa = frame->fp + offset;
        break;
    case RULE_SAVED_SP:
        if (!stack_read(stack, frame->sp + offset, &cfa))
            return NATIVE_STUCK;
        cfa += ABI_WORD;
        break;
    case RULE_REALIGNED:
        if (!stack_read(stack, frame->fp - offset, &cfa))
            return NATIVE_STUCK;
        return return_to(frame, cfa, frame->fp, stack);
    case RULE_SIGNAL:
        return return_from_signal(frame, stack);
    case RULE_ROOT:
        return NATIVE_ROOT;
    default:
        return NATIVE_STUCK;
    }
    uintptr_t below_cfa = rule_fp_slot_bytes(rule);
    return return_to(frame, cfa, below_cfa ? cfa - below_cfa : 0, stack);
}

static enum native_step guess(struct registers *frame, bool interrupted, struct stack_view *stack)
{
    uint32_t rule = interrupted ? abi_guess_leaf_rule(frame, stack) : abi_frame_pointer_rule();
    if (rule_kind(rule) == RULE_FP && frame->fp - frame->sp > MAX_GUESSED_FRAME_BYTES)
        return NATIVE_STUCK;
    return apply(rule, frame, stack);
}

enum native_step native_step(struct registers *frame, bool interrupted, struct stack_view *stack)
{
    uint32_t rule =
        interrupted ? native_rule_search(frame->pc, false) : native_call_rule(frame->pc - 1);
    /* With a constant rule here, the processor runs on to the next frame while this one's rule is
     * still on its way from memory, so that a whole stack's cache misses overlap. */
    if (__builtin_expect(rule == abi_frame_pointer_rule(), true))
        return apply(abi_frame_pointer_rule(), frame, stack);
    if (rule_kind(rule) != RULE_NONE && rule_kind(rule) != RULE_STOP)
        return apply(rule, frame, stack);
    if (rule_kind(rule) == RULE_NONE && guess(frame, interrupted, stack) == NATIVE_STEPPED)
        return NATIVE_STEPPED;
    return rule & RULE_PENDING ? NATIVE_PENDING : NATIVE_STUCK;
}
