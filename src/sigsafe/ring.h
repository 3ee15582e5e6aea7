/* A lock-free ring of records. Any number of producers, signal handlers among them, reserve and
 * commit; one consumer drains. Nobody waits: a full ring refuses, and an uncommitted record ends
 * the drain. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

struct ring {
    /* The write offset above, the bytes in use below. With both in one word the consumer can
     * rewind an empty ring, so a ring touches only as much memory as its backlog needs. */
    _Alignas(64) _Atomic uint64_t state;
    uint8_t *bytes;    /* zeroed, and aligned to 8 */
    uint32_t capacity; /* a power of two */
};

/* Room for `size` bytes, aligned to 8, or NULL. */
void *ring_reserve(struct ring *ring, uint32_t size);
/* Publishes what ring_reserve returned for the same size. */
void ring_commit(void *record, uint32_t size);

/* Visits the committed records that were reserved before the call, oldest first. */
void ring_drain(struct ring *ring, void (*visit)(void *context, const void *record), void *context);

/* Where the next record will probably go. */
static inline const void *ring_next(const struct ring *ring)
{
    return ring->bytes + (atomic_load_explicit(&ring->state, memory_order_relaxed) >> 32);
}

static inline uint32_t ring_used(const struct ring *ring)
{
    return (uint32_t)atomic_load_explicit(&ring->state, memory_order_relaxed);
}
