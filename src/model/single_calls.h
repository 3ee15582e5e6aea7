/* `calls` events count for all threads together, so a selection by thread cannot choose among them.
 * This makes the call tree from the selected calls that were recorded singly instead. A call stands
 * under those that were under way on its thread. */
#pragma once

#include "model/profile.h"
#include "model/slow_calls.h"

struct single_call {
    struct call_span span; /* first, for call_span_compare */
    const char *threw;
    uint64_t callees_ns;
};

struct single_calls {
    struct profile *profile;
    ARRAY(struct single_call) list;
};

/* Before the first event. It takes over the profile's tap, and must not move. */
void single_calls_begin(struct single_calls *calls, struct profile *profile);
/* After the last: fills profile.calls, and frees its own memory. */
void single_calls_end(struct single_calls *calls);
