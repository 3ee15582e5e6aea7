#include "sigsafe/ring.h"

#include <stdbool.h>
#include <string.h>

/* Each record follows a header word: its whole length, or zero until it is committed. */
enum {
    HEADER_BYTES = 8,
    PADDING = 1, /* in a header: the rest of the ring is unused */
    MAX_ATTEMPTS = 64,
    RELEASE_BYTES = 64 * 1024
};

static uint64_t state_of(uint32_t offset, uint32_t used)
{
    return (uint64_t)offset << 32 | used;
}

static uint32_t length_for(uint32_t size)
{
    return HEADER_BYTES + ((size + 7) & ~7U);
}

static _Atomic uint64_t *header_at(uint8_t *address)
{
    return (_Atomic uint64_t *)address;
}

void *ring_reserve(struct ring *ring, uint32_t size)
{
    if (size > ring->capacity / 2)
        return NULL;
    uint32_t length = length_for(size);
    uint64_t state = atomic_load_explicit(&ring->state, memory_order_relaxed);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        uint32_t offset = state >> 32, left = ring->capacity - offset;
        uint32_t padding = length > left ? left : 0;
        uint32_t start = padding ? 0 : offset;
        uint32_t used = (uint32_t)state + padding + length;
        if (used > ring->capacity)
            return NULL;
        /* Acquire pairs with release_space(): the consumer has finished zeroing these bytes. */
        if (atomic_compare_exchange_strong_explicit(
                &ring->state, &state, state_of((start + length) & (ring->capacity - 1), used),
                memory_order_acquire, memory_order_relaxed)) {
            if (padding)
                atomic_store_explicit(header_at(ring->bytes + offset), padding | PADDING,
                                      memory_order_release);
            return ring->bytes + start + HEADER_BYTES;
        }
    }
    return NULL;
}

void ring_commit(void *record, uint32_t size)
{
    /* Pairs with the header's load in ring_drain(). */
    atomic_store_explicit(header_at((uint8_t *)record - HEADER_BYTES), length_for(size),
                          memory_order_release);
}

static void release_space(struct ring *ring, uint32_t bytes)
{
    uint64_t state = atomic_load_explicit(&ring->state, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(&ring->state, &state,
                                                  (uint32_t)state == bytes ? 0 : state - bytes,
                                                  memory_order_release, memory_order_relaxed))
        continue;
}

void ring_drain(struct ring *ring, void (*visit)(void *context, const void *record), void *context)
{
    uint64_t state = atomic_load_explicit(&ring->state, memory_order_relaxed);
    uint32_t left = (uint32_t)state, offset = (uint32_t)(state >> 32) - left, consumed = 0;
    while (left) {
        uint8_t *at = ring->bytes + (offset & (ring->capacity - 1));
        uint32_t header = (uint32_t)atomic_load_explicit(header_at(at), memory_order_acquire);
        if (!header)
            break;
        uint32_t length = header & ~(uint32_t)PADDING;
        bool is_padding = header & PADDING;
        if (!is_padding)
            visit(context, at + HEADER_BYTES);
        /* Any of these words may be a header next time. */
        memset(at, 0, is_padding ? HEADER_BYTES : length);
        offset += length;
        left -= length;
        consumed += length;
        if (consumed >= RELEASE_BYTES) {
            release_space(ring, consumed);
            consumed = 0;
        }
    }
    if (consumed)
        release_space(ring, consumed);
}
