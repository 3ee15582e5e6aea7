/* The open block's columns, and the texts, types, threads and labels that a segment has defined. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "schema/catalog.h"
#include "schema/event.h"
#include "schema/layout.h"

struct definitions {
    const struct catalog *catalog;
    struct buffer columns[COLUMN_COUNT];
    struct intern texts;
    struct map types, threads, label_sets; /* from an address or a catalog's id to a number */
    bool failed;                           /* memory ran out */
};

static inline void put(struct definitions *out, enum column column, uint64_t value)
{
    buffer_varint(&out->columns[column], value);
}

/* How to name the thing with this number, or a new one for 0. */
static inline uint64_t reference_to(uint32_t number)
{
    return number ? REFERENCE_FIRST + (uint64_t)number - 1 : REFERENCE_NEW;
}

/* Each of these names its subject, and defines it if that is the first time. */

/* Returns a copy that lasts for the segment. */
const char *put_text(struct definitions *out, const char *text);
void put_type(struct definitions *out, const struct event_type *type);
void put_thread(struct definitions *out, uint32_t thread);
void put_labels(struct definitions *out, uint32_t labels);

size_t definitions_bytes(const struct definitions *out);
void definitions_free(struct definitions *out);
