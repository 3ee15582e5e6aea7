/* Reads kernel call chains from a perf event's ring, which the kernel writes and we consume. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_KERNEL_FRAMES = 127,
    KERNEL_RING_PAGE_BYTES = 4096, /* the control page, which the data follows */
    KERNEL_RING_DATA_BYTES = 4 * 4096
};

/* Takes the next sample's kernel frames, leaf first, as raw frames; there are none when it fell
 * in the thread's own code. False when no sample is left. */
bool kernel_ring_next(void *ring, uint64_t words[MAX_KERNEL_FRAMES], uint32_t *count);
