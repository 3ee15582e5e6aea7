/* The clock of probes and custom events: the processor's counter where the kernel itself trusts it,
 * which takes less than half the time of clock_gettime. */
#pragma once

#include "base/time.h"

#include <stdatomic.h>
#include <stdbool.h>

extern bool ticks_are_cycles;
extern _Atomic uint64_t tick_scale; /* nanoseconds a tick, times 2^32 */

/* The first call takes a millisecond, and must precede any use. Later ones refine the scale. */
void ticks_calibrate(void);
/* The monotonic clock, to within a microsecond. */
int64_t ticks_time_ns(void);

static inline int64_t ticks_now(void)
{
#ifdef __x86_64__
    if (ticks_are_cycles)
        return (int64_t)__builtin_ia32_rdtsc();
#endif
    return now_ns();
}

static inline uint64_t ticks_to_ns(int64_t ticks)
{
    uint64_t scale = atomic_load_explicit(&tick_scale, memory_order_relaxed);
    return ticks < 0 ? 0 : (uint64_t)((__uint128_t)ticks * scale >> 32);
}
