/* Undoes the EINTR that a signal of ours gives to the waits which SA_RESTART does not cover. */
#pragma once

#include "sigsafe/x86_64/system_call.h"

enum restart {
    RESTART_EXACT, /* the wait ends when it would have */
    RESTART_LATE,  /* its timeout starts over */
    RESTART_FAILED
};

/* For a context in CALL_INTERRUPTED. Leaves it alone if another signal is due to interrupt it. */
enum restart restart_wait(ucontext_t *context, int own_signal);

/* True when starting this wait again changes nothing. */
bool restart_is_exact(const struct system_call *call);
