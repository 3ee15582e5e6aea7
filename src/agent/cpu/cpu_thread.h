/* What the CPU source keeps for a thread, beside the clock that it shares with the handler. */
#pragma once

#include "sigsafe/thread_clock.h"

/* A thread's counts at some moment. */
struct activity {
    int64_t time_ns, cpu_ns;
    uint32_t hits, wall_hits, sleeps;
};

struct cpu_thread {
    struct thread_clock *clock;
    uint32_t tid;
    uint32_t tuning; /* the settings that its clock was set up for */
    struct activity polled, steered, step_checked;
    int64_t poll_gap_ns, active_ns;
    int64_t out_of_step_until_ns;
    int64_t wall_banned_until_ns, wall_ban_ns;
    uint32_t disturbed_waits;
    bool is_unlisted; /* it has set its own clock up, and the writer has yet to hear of it */
    bool is_new;      /* it started during the recording, and has yet to be steered */
    bool is_woken;    /* it is on the wall clock although it mostly sleeps */
};
