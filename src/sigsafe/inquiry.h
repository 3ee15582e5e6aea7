/* Asks a running thread for its stack. The question is a one-shot timer on the thread's own CPU
 * clock, whose signal comes as it returns to user code and so never breaks a wait. The answer is
 * an event in the rings. */
#pragma once

#include "sigsafe/jvm_layout.h"

#include <ucontext.h>

/* A timer's value: this tag, and below it the address of a monitor or 0. With 0 the answer is a
 * wall event whose weight is the thread's tid. Otherwise it is a lock_holder event, and comes only
 * if the thread still owns that monitor. */
#define INQUIRY_TAG (UINT64_C(0x5351) << 48)

static inline bool is_inquiry(uint64_t value)
{
    return value >> 48 == INQUIRY_TAG >> 48;
}

void inquiry_answer(uint64_t value, ucontext_t *context);
