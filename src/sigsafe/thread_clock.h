/* One thread's sampling clock: the state that its signal handler shares with the writer, which
 * picks the kind of clock (agent/cpu/steering.c). docs/architecture.md compares the kinds. */
#pragma once

#include "base/time.h"

#include <stdatomic.h>
#include <stdbool.h>

enum clock_kind {
    CLOCK_KIND_OFF,
    CLOCK_KIND_TICK,   /* a CPU timer, which the kernel checks only on its tick */
    CLOCK_KIND_WALL,   /* monotonic timers, which also fire when the thread is not running */
    CLOCK_KIND_PERF,   /* a perf event for the thread's own code, and the tick for the kernel's */
    CLOCK_KIND_KERNEL, /* a perf event for both, with kernel frames */
};

enum {
    MAX_THREAD_CLOCKS = 1 << 17,
    NO_TIMER = -1,
    LEAST_PATIENCE = 2,
    /* Two timers take turns. When one fires, the kernel programs the hardware for the other, and
     * need not do so again when the first is rearmed. Each programming leaves a virtual machine. */
    WALL_TIMERS = 2
};

/* A timer's signal carries a tag, the clock's index, and whether it is a wall timer. */
#define TIMER_TAG (UINT64_C(0x53616d70) << 32)
#define TIMER_IS_WALL (UINT64_C(1) << 31)

struct thread_clock {
    _Alignas(64) _Atomic uint32_t tid; /* 0 in a free slot */
    /* The handler moves a thread between the tick and the wall clock. To make any other change,
     * the writer first exchanges a kind other than CLOCK_KIND_WALL for CLOCK_KIND_OFF. */
    _Atomic enum clock_kind kind;
    /* The writer passes over idle threads by these alone, which share a cache line. */
    _Atomic uint32_t hits;
    uint32_t hits_polled;
    int64_t poll_due_ns;
    struct app_thread *owner; /* NULL until the writer has met the thread */

    int64_t first_cpu_ns; /* the thread's CPU clock where its account opens */
    /* The thread's CPU time that samples and [unsampled] events stand for. */
    _Atomic int64_t accounted_ns;
    _Atomic int64_t cpu_at_hit_ns, cpu_at_signal_ns, time_at_signal_ns;
    _Atomic int64_t wall_period_ns, wall_due_ns;
    uint64_t random;
    /* A walk can take longer than an interval, and the next signal is then due before the thread
     * has run an instruction. So the thread is left alone for as long as its last walk took, and
     * the hits meanwhile go to the next sample. */
    int64_t walk_ns, rest_until_ns, deferred_ns;

    /* The handler leaves the wall clock after this many signals in a row find the thread asleep. */
    _Atomic uint32_t patience;
    uint32_t misses_in_a_row;
    uint32_t readings_to_reckon;
    /* Set by the writer when the wall timers exist, and are harmless to this thread. */
    _Atomic bool may_use_wall;
    int64_t run_ns;         /* on the tick: how long the thread has run without sleeping */
    int64_t cpu_at_wall_ns; /* when it last went on the wall clock */
    bool last_run_was_long;
    int64_t user_time_ns; /* at the last tick beside a perf event */
    /* What the writer steers by. They only grow. */
    _Atomic uint32_t wall_hits, sleeps, disturbed_waits;

    int tick_timer, wall_timers[WALL_TIMERS];
    _Atomic(void *) perf_ring;
    size_t perf_ring_bytes;
    _Atomic bool reading_perf_ring;
};

struct clock_settings {
    _Atomic int64_t interval_ns;
    int64_t tick_ns;
    _Atomic bool use_agct;
    _Atomic int64_t signal_cost_ns; /* of a signal's round trip through the kernel */
    struct thread_clock *clocks;    /* MAX_THREAD_CLOCKS of them, never unmapped */
    _Atomic uint32_t clocks_used;
};

extern struct clock_settings clock_settings;

/* The CPU time between signals of the tick timer, on a busy thread. */
int64_t thread_clock_tick_weight_ns(void);

void thread_clock_set_timer(int timer, int flags, int64_t first_ns, int64_t period_ns);
void thread_clock_use_tick(struct thread_clock *clock);
void thread_clock_use_wall(struct thread_clock *clock, int64_t cpu_ns, uint32_t patience);
/* For the handler, on a tick that stands for `hit_ns`: moves a thread that is in a long run to the
 * wall clock. `ran_on` says that it has not slept since the previous tick. */
bool thread_clock_promote(struct thread_clock *clock, int64_t hit_ns, int64_t cpu_ns, bool ran_on);
/* For the handler: back to the tick. */
void thread_clock_leave_wall(struct thread_clock *clock);

/* A period close to the interval that keeps step with nothing round. */
int64_t thread_clock_drifting_period_ns(void);

/* For the handler: the thread's CPU clock. Reading it is a system call, so while wall signals keep
 * finding the thread running, most readings are reckoned from the time that has passed. */
int64_t thread_clock_cpu_ns(struct thread_clock *clock, int64_t time_ns, bool *is_reckoned);

/* The same for the signals of a perf event, which come an interval of CPU time apart. */
int64_t thread_clock_perf_cpu_ns(struct thread_clock *clock, bool *is_reckoned);

/* For the handler: the CPU time that a wall signal stands for; 0 if the thread was not running
 * when it fell due. `late_ns` is how long the signal took, if it came straight away, else 0. */
int64_t thread_clock_wall_hit_ns(struct thread_clock *clock, int64_t time_ns, int64_t cpu_ns,
                                 bool waiting, int64_t *late_ns);

/* For the handler: the CPU time that a signal of the tick timer stands for. */
int64_t thread_clock_tick_hit_ns(struct thread_clock *clock, int64_t time_ns, int64_t cpu_ns,
                                 int overruns, bool *ran_on);

/* For the handler: the weight of the sample for a hit, in whole intervals, perhaps none. */
int64_t thread_clock_weigh(struct thread_clock *clock, int64_t hit_ns, int64_t cpu_ns);
