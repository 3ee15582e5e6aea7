/* Single calls that are kept: those above a threshold, the slowest few of each period, and the
 * spans of all that are long enough to hold a sample. */
#pragma once

#include "agent/trace/sites.h"
#include "schema/event_types.h"

enum {
    SLOWEST_KEPT = 3,
    /* Sites beyond this many compete with others, which bounds the calls kept in a period. */
    SLOWEST_GROUPS = 128
};

struct slowest {
    _Alignas(64) _Atomic uint64_t bar_ns; /* a call must pass this */
    uint64_t durations_ns[SLOWEST_KEPT];  /* rising */
};

extern struct slowest slowest[SLOWEST_GROUPS + 1]; /* nothing passes group 0 */

/* Needs sites_lock. */
uint8_t slow_calls_next_group(void);
void slow_calls_begin_period(void);

/* From a probe, as the call ends. `thrown` is a node's label, or 0. */
void slow_call_keep(const struct site *site, uint64_t duration_ns, uint32_t thrown);

static inline bool slow_call_is_notable(const struct site *site, uint64_t duration_ns)
{
    return duration_ns >= CALL_SPAN_LEAST_NS || duration_ns >= (uint64_t)site->threshold_ns ||
           duration_ns > slowest[site->slowest_group].bar_ns;
}
