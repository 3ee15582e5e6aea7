#include "base/intern.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    CHUNK_BYTES = 32 * 1024
};

size_t intern_size(const struct intern *table, uint32_t id)
{
    return ((const uint32_t *)intern_get(table, id))[-1];
}

static bool grow_slots(struct intern *table)
{
    size_t count = table->slot_count ? 2 * table->slot_count : 64;
    struct intern_slot *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < table->slot_count; i++) {
        if (!table->slots[i].id)
            continue;
        size_t at = table->slots[i].hash;
        while (slots[at & (count - 1)].id)
            at++;
        slots[at & (count - 1)] = table->slots[i];
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
    return true;
}

const void *intern_copy(struct intern *table, const void *bytes, uint32_t size)
{
    size_t start = (table->chunk_used + sizeof size + 7) & ~(size_t)7;
    if (start + size + 1 > table->chunk_size) {
        start = 8;
        size_t chunk_size = start + size + 1 > CHUNK_BYTES ? start + size + 1 : CHUNK_BYTES;
        uint8_t *chunk = malloc(chunk_size);
        if (!chunk || !array_push(&table->chunks, chunk)) {
            free(chunk);
            return NULL;
        }
        table->chunk_size = chunk_size;
        table->chunk_bytes += chunk_size;
    }
    uint8_t *copy = table->chunks.items[table->chunks.count - 1] + start;
    memcpy(copy - sizeof size, &size, sizeof size);
    memcpy(copy, bytes, size);
    copy[size] = 0;
    table->chunk_used = start + size + 1;
    return copy;
}

uint32_t intern_add(struct intern *table, const void *bytes, size_t size)
{
    if (size >= UINT32_MAX ||
        (4 * table->copies.count >= 3 * table->slot_count && !grow_slots(table)))
        return 0;
    uint32_t hash = (uint32_t)XXH3_64bits(bytes, size);
    struct intern_slot *slot;
    for (size_t at = hash; (slot = &table->slots[at & (table->slot_count - 1)])->id; at++)
        if (slot->hash == hash && intern_size(table, slot->id) == size &&
            memcmp(intern_get(table, slot->id), bytes, size) == 0)
            return slot->id;
    const void *copy = intern_copy(table, bytes, (uint32_t)size);
    if (!copy || !array_push(&table->copies, copy))
        return 0;
    *slot = (struct intern_slot){hash, intern_count(table)};
    return slot->id;
}

size_t intern_bytes(const struct intern *table)
{
    return table->chunk_bytes + array_bytes(&table->copies) +
           table->slot_count * sizeof *table->slots;
}

void intern_free(struct intern *table)
{
    for (size_t i = 0; i < table->chunks.count; i++)
        free(table->chunks.items[i]);
    free(table->chunks.items);
    free((void *)table->copies.items);
    free(table->slots);
    *table = (struct intern){0};
}
