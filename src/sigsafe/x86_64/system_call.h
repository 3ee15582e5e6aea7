/* What a signal's context says about a system call in progress, and how to start it again. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum call_state {
    CALL_NONE,        /* the thread was running its own code */
    CALL_RETURNED,    /* a call ran to its end */
    CALL_RESTARTING,  /* a call was waiting, and the kernel will start it again */
    CALL_INTERRUPTED, /* a call was waiting, and is about to fail with EINTR */
};

struct system_call {
    long number;
    uint64_t arguments[6];
};

enum call_state system_call_state(const ucontext_t *context);

/* The call that has just ended. The kernel does not pass its number on, so this reads the
 * instructions that led to it; false unless they load one of `numbers`, which ends in -1. */
bool system_call_identify(const ucontext_t *context, const short *numbers,
                          struct system_call *call);

void system_call_restart(ucontext_t *context, long number);
