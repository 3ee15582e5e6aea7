/* Decides whether an event is selected. Each thread, label set and function is matched once. */
#pragma once

#include "model/functions.h"
#include "model/selection.h"
#include "model/slow_calls.h"

struct verdicts {
    uint8_t *items; /* by id; 0 until matched */
    size_t count, capacity;
};

struct filter {
    const struct selection *selection;
    struct functions *functions;
    bool has_range;
    int64_t from_ns, to_ns; /* since the epoch; the end is left out */
    struct slow_calls slow_calls;
    struct verdicts by_thread, by_labels, by_function;
};

/* Turns the selection's bounds into times, given when the inputs start and end. */
void filter_set_range(struct filter *filter, int64_t start_ns, int64_t end_ns);
bool filter_thread(struct filter *filter, uint32_t thread);
bool filter_labels(struct filter *filter, uint32_t labels);
/* `leaf` is a function that continues the stack, or 0. */
bool filter_stack(struct filter *filter, struct stack stack, uint32_t leaf);
void filter_free(struct filter *filter);

static inline bool filter_time(const struct filter *filter, int64_t time_ns)
{
    return time_ns >= filter->from_ns && time_ns < filter->to_ns;
}
