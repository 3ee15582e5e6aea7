/* The profiler's account of itself: what it lost and what it cost. */
#pragma once

#include <stdint.h>

/* CPU time that a source has taken from the application's threads. For any thread. */
void counters_add_cost(int64_t cost_ns);

/* These need the engine's lock. */
void counters_start(void);
/* The writer's own CPU clock, as the writer reads it. */
void counters_note_writer(int64_t cpu_ns);
/* Delivers the growth since the last call. */
void counters_deliver(void);
