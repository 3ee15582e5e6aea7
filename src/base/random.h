/* A small seeded generator (SplitMix64), for sampling and for tests. Safe in a signal handler. */
#pragma once

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
    uint64_t value = *state += 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

/* Uniform in [0, bound). */
static inline uint64_t random_below(uint64_t *state, uint64_t bound)
{
    return (uint64_t)((__uint128_t)random_next(state) * bound >> 64);
}

/* amount * part / whole, rounded up or down so that its mean is exact. */
static inline uint64_t random_share(uint64_t *state, uint64_t amount, uint64_t part, uint64_t whole)
{
    return (uint64_t)(((__uint128_t)amount * part + random_below(state, whole)) / whole);
}
