/* Stretches a recording's periods until the profiler's cost fits its share of the JVM's CPU. */
#pragma once

#include "schema/options.h"

enum {
    STRETCH_ONE = 100
};

/* A zeroed budget stretches nothing. */
struct budget {
    int64_t share_ppm;
    int64_t begun_ns, counted_ns, reviewed_ns;
    uint64_t cost_ns, process_cpu_ns; /* since the last review */
    int64_t extra;                    /* periods are (STRETCH_ONE + extra) / STRETCH_ONE as long */
};

void budget_begin(struct budget *budget, int64_t share_ppm, int64_t now_ns);
/* A young budget has far to go, and wants them sooner than they come by themselves. */
bool budget_wants_counters(struct budget *budget, int64_t now_ns);
/* Takes any counter, and keeps those that it needs. */
void budget_count(struct budget *budget, const char *name, uint64_t added);
/* True when the stretch has changed. While another recording sets the rates, stretching further
 * would save nothing: then `may_stretch` is false. */
bool budget_review(struct budget *budget, int64_t now_ns, bool may_stretch);
void budget_apply(const struct budget *budget, struct options *options);
