/* Gives each distinct run of bytes a dense id, from 1, and one copy that never moves.
 * A zeroed table is empty. Copies are aligned to 8 bytes and followed by a NUL. */
#pragma once

#include "base/array.h"

#include <stdint.h>

struct intern_slot {
    uint32_t hash, id;
};

struct intern {
    ARRAY(const void *) copies; /* by id - 1; the 32 bits before a copy hold its size */
    struct intern_slot *slots;
    size_t slot_count;
    ARRAY(uint8_t *) chunks;
    size_t chunk_used, chunk_size, chunk_bytes;
};

/* 0 when memory runs out. */
uint32_t intern_add(struct intern *table, const void *bytes, size_t size);
/* Only the copy, with no search and no id, for bytes that are known to be new. NULL without memory.
 */
const void *intern_copy(struct intern *table, const void *bytes, uint32_t size);
size_t intern_size(const struct intern *table, uint32_t id);
/* The memory that the table holds. */
size_t intern_bytes(const struct intern *table);
void intern_free(struct intern *table);

static inline const void *intern_get(const struct intern *table, uint32_t id)
{
    return table->copies.items[id - 1];
}

static inline uint32_t intern_count(const struct intern *table)
{
    return (uint32_t)table->copies.count;
}
