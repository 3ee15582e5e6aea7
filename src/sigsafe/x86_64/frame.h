/* The shapes of HotSpot's frames on x86-64. A call pushes the return address; a frame saves its
 * caller's rbp just below that, though compiled code then uses rbp as it likes. */
#pragma once

#include "sigsafe/jvm_layout.h"
#include "sigsafe/stack_view.h"

#include <ucontext.h>

enum {
    WORD_BYTES = 8,
    RED_ZONE_BYTES = 128,
    /* An interpreted frame's slots, in words from rbp. */
    SLOT_SENDER_SP = -1,
    SLOT_LAST_SP = -2, /* not zero while the frame is calling a Java method */
    SLOT_METHOD = -3,
    SLOT_BCP_JDK8 = -7,
    SLOT_BCP = -8
};

static inline struct registers registers_of(const ucontext_t *context)
{
    const greg_t *saved = context->uc_mcontext.gregs;
    return (struct registers){.pc = saved[REG_RIP], .sp = saved[REG_RSP], .fp = saved[REG_RBP]};
}

static inline bool frame_slot(struct stack_view *stack, const struct registers *frame, int slot,
                              uintptr_t *word)
{
    uintptr_t address = frame->fp + (intptr_t)slot * WORD_BYTES;
    return address >= frame->sp && stack_read(stack, address, word);
}

/* Where the call made with this sp will return to. */
static inline bool frame_return_address(struct stack_view *stack, uintptr_t sp, uintptr_t *pc)
{
    return stack_read(stack, sp - WORD_BYTES, pc);
}

/* Each of these replaces a frame with its caller, whose sp is higher. */

static inline bool frame_leave_sized(struct stack_view *stack, struct registers *frame,
                                     int32_t frame_words)
{
    frame->sp += (uintptr_t)frame_words * WORD_BYTES;
    return frame_words > 0 && frame_return_address(stack, frame->sp, &frame->pc) &&
           stack_read(stack, frame->sp - 2 * (uintptr_t)WORD_BYTES, &frame->fp);
}

static inline bool frame_leave_by_pointer(struct stack_view *stack, struct registers *frame)
{
    if (frame->fp < frame->sp)
        return false;
    frame->sp = frame->fp;
    return frame_leave_sized(stack, frame, 2);
}

static inline bool frame_leave_interpreted(struct stack_view *stack, struct registers *frame,
                                           uintptr_t *method, uintptr_t *bcp)
{
    uintptr_t sender_sp, callee_sp = frame->sp;
    if (!frame_slot(stack, frame, jvm_layout.bcp_slot, bcp) ||
        !frame_slot(stack, frame, SLOT_METHOD, method) ||
        !frame_slot(stack, frame, SLOT_SENDER_SP, &sender_sp) ||
        !frame_leave_by_pointer(stack, frame))
        return false;
    /* The callee's arguments and locals extend a compiled caller's frame downwards. */
    if (!in_interpreter(frame->pc))
        frame->sp = sender_sp;
    return *method && *method % WORD_BYTES == 0 && *method >> 47 == 0 && frame->sp > callee_sp &&
           sender_sp <= stack->high;
}
