/* What the wall source keeps for a thread. Time is counted in periods since the source was tuned.
 * Everything in this folder needs the engine's lock. */
#pragma once

#include "agent/threads/pinned.h"
#include "base/array.h"

enum activity {
    ACTIVITY_NONE,    /* not yet seen, or ended */
    ACTIVITY_RUNNING, /* or ready to */
    ACTIVITY_BLOCKED_ON_MONITOR,
    ACTIVITY_BLOCKED_IN_JVM,
    ACTIVITY_NATIVE_WAIT
};

struct owed_spell {
    int64_t since_ns;
    uint64_t periods;
};

struct watched {
    /* Passing over a thread that has not stirred takes these alone. */
    struct java_thread *java; /* NULL for a thread that is not Java's */
    const volatile uintptr_t *anchor_field;
    uintptr_t anchor;
    uint64_t alert_until; /* it is looked at in every period before this one */
    uint64_t since;       /* the first period that no event covers yet */
    uint32_t tid;
    enum activity activity;
    bool is_own; /* the profiler's, and so passed over */

    int64_t since_ns; /* when the sample of that period was taken */
    int64_t cpu_ns;   /* at the last look */

    /* The stack of a thread that waits. */
    uint64_t *words;
    uint32_t word_count, gc_count;
    uint64_t virtual_id; /* of a virtual thread that waits on this carrier */
    char *virtual_name;
    char *labels;
    uint32_t label_bytes;

    /* Running time that waits for a stack. */
    ARRAY(struct owed_spell) owed;
    uint64_t owed_until; /* the period after the last of them */
    int timer;
};

/* One pass over the threads. Its samples stand for the periods from `first` up to `end`. */
struct pass {
    uint64_t first, end;
    int64_t time_ns; /* of the sample for `first` */
    int64_t period_ns;
    uint64_t *words; /* scratch for a walk */
};
