/* Which events a command looks at, and how it shows their stacks. Zeroed, it selects everything. */
#pragma once

#include "model/texts.h"

#include <stdint.h>

struct time_bound {
    enum {
        BOUND_NONE,
        BOUND_AFTER_START,
        BOUND_BEFORE_END,
        BOUND_TIME_OF_DAY, /* local time, since midnight */
        BOUND_EPOCH
    } anchor;
    int64_t time_ns;
};

struct selection {
    struct texts events;             /* names */
    struct texts threads;            /* globs */
    struct texts includes, excludes; /* globs over frames */
    struct texts labels;             /* KEY=GLOB */
    struct time_bound from, to;
    bool slow_calls;          /* only samples taken during calls slower than one of these: */
    int64_t slower_than_ns;   /* a time, */
    double slower_than_share; /* or a percentile of the call's method, such as 0.99 */
    bool thread_roots, lines, reverse, total;
};

/* True also when no event is named. */
bool selection_has_event(const struct selection *selection, const char *name);
/* True when some samples of a selected event may be left out. */
bool selection_narrows(const struct selection *selection);
/* True when it chooses by what a thread is or does: by its name, its labels or its slow calls. */
bool selection_picks_threads(const struct selection *selection);
void selection_free(struct selection *selection);
