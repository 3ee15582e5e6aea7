/* What the probes cost, and dropping those that cost too much. */
#pragma once

#include "agent/trace/tally.h"

/* Charges a period's calls to the profiler's account. With a budget, drops the probes of the most
 * frequently called tiny methods until the rest fit their share of the period's CPU time. */
void expenses_review(const struct harvest *harvest, int64_t budget_ppm, int64_t process_cpu_ns);
