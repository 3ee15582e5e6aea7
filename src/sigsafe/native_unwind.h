/* Steps through native frames with the rule tables that agent/native/ publishes. */
#pragma once

#include "sigsafe/stack_view.h"

enum native_step {
    NATIVE_STEPPED,
    NATIVE_ROOT, /* the frame is the thread's outermost */
    NATIVE_STUCK,
    NATIVE_PENDING /* stuck, for want of a rule that has been asked for */
};

/* Replaces `frame` with its caller, whose sp is always higher. `interrupted` says that its pc is
 * an instruction about to run, not a return address. Where no rule is at hand yet, it asks for
 * one and follows the frame pointer if that looks sound. */
enum native_step native_step(struct registers *frame, bool interrupted, struct stack_view *stack);
