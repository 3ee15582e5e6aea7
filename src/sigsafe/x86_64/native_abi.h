/* What native unwinding knows about x86-64. */
#pragma once

#include "sigsafe/native_rules.h"
#include "sigsafe/stack_view.h"

#include <ucontext.h>

enum {
    ABI_WORD = 8,
    ABI_ADDRESS_BITS = 47,
    ABI_DWARF_FP = 6,
    ABI_RETURN_BELOW_CFA = 8, /* where a call leaves the return address */
    ABI_PLT_ENTRY_BYTES = 16,
    ABI_CONTEXT_PC = offsetof(ucontext_t, uc_mcontext.gregs[REG_RIP]),
    ABI_CONTEXT_SP = offsetof(ucontext_t, uc_mcontext.gregs[REG_RSP]),
    ABI_CONTEXT_FP = offsetof(ucontext_t, uc_mcontext.gregs[REG_RBP])
};

/* After `push %rbp; mov %rsp, %rbp`. */
static inline uint32_t abi_frame_pointer_rule(void)
{
    return rule_of(RULE_FP, 2, 2);
}

/* For an interrupted instruction without a rule. The frame pointer would skip the caller of a
 * function that has no frame, or none yet. Calls are made with sp a multiple of 16, so a function
 * that has pushed nothing is known by an odd sp that points at a code address. */
static inline uint32_t abi_guess_leaf_rule(const struct registers *frame, struct stack_view *stack)
{
    uintptr_t top;
    if (!stack_read(stack, frame->sp, &top))
        return abi_frame_pointer_rule();
    if (frame->sp % 16)
        return native_is_code(top) ? rule_of(RULE_SP, 1, 0) : abi_frame_pointer_rule();
    bool only_pushed_fp =
        top == frame->fp && stack_read(stack, frame->sp + ABI_WORD, &top) && native_is_code(top);
    return only_pushed_fp ? rule_of(RULE_SP, 2, 0) : abi_frame_pointer_rule();
}
