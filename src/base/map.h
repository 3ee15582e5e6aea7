/* A hash table from 64-bit keys to non-zero 32-bit values. A zeroed map is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_slot {
    uint64_t key;
    uint32_t value; /* 0 in a free slot */
} __attribute__((packed, aligned(4)));

struct map {
    struct map_slot *slots;
    size_t count, capacity; /* the capacity is a power of two */
};

static inline uint64_t map_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline uint64_t map_hash(uint64_t key)
{
    __uint128_t product = (__uint128_t)key * 0x9e3779b97f4a7c15U;
    return (uint64_t)(product >> 64) ^ (uint64_t)product >> 32;
}

/* The slot that holds `key`, or the free one where it belongs. The map must have slots. */
static inline struct map_slot *map_find(const struct map *map, uint64_t key)
{
    for (size_t at = map_hash(key);; at++) {
        struct map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->value || slot->key == key)
            return slot;
    }
}

/* 0 when the key is absent. */
static inline uint32_t map_get(const struct map *map, uint64_t key)
{
    return map->slots ? map_find(map, key)->value : 0;
}

static inline size_t map_bytes(const struct map *map)
{
    return map->capacity * sizeof *map->slots;
}

/* Adds or replaces; false when memory runs out. */
bool map_put(struct map *map, uint64_t key, uint32_t value);
void map_remove(struct map *map, uint64_t key);
void map_free(struct map *map);
