/* Decides which allocations are samples, and what each stands for.
 *
 * HotSpot's own choice is biased: it seeds its generator from each new thread's address, which
 * malloc repeats; it counts the unused part of a retired TLAB as allocated; and before JDK 25 it
 * overlooks objects placed outside the TLAB. So it serves only as an alarm. Each thread's
 * allocated bytes, which the JVM counts exactly, are cut into periods with one random point in
 * each, and the alarm is set for the next point. */
#pragma once

#include <stdint.h>

/* Starts afresh on all threads. On an attached thread, without the engine's lock; 0 ends it. */
void spacing_start(uint64_t period_bytes);

/* The rest runs on the allocating thread. */

void spacing_thread_starts(void);
/* At an alarm, after an object of `size` bytes: the bytes it stands for, or 0 for no sample. */
uint64_t spacing_weigh(uint64_t size);
/* The state of the calling thread's random numbers. */
uint64_t *spacing_random(void);
