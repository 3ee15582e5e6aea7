/* Perf events as sampling clocks. A mapping keeps each alive, so none holds a descriptor.
 * Needs the engine's lock. */
#pragma once

#include "sigsafe/thread_clock.h"

/* For CLOCK_KIND_PERF or CLOCK_KIND_KERNEL. False, with errno, on failure. */
bool perf_open(struct thread_clock *clock, enum clock_kind kind, int signal);
void perf_close(struct thread_clock *clock);
