/* One block's columns, and the texts, types, threads and labels that its segment has defined. */
#pragma once

#include "base/buffer.h"
#include "reader/type_table.h"
#include "schema/catalog.h"
#include "schema/layout.h"

enum decode_fault {
    FAULT_NONE,
    FAULT_MALFORMED,
    FAULT_MEMORY,
    /* Each of these is a limit that was passed. */
    FAULT_BLOCK,
    FAULT_TEXT,
    FAULT_DEPTH,
    FAULT_LABELS,
    FAULT_TYPES,
    FAULT_SEGMENT,
    FAULT_CATALOG
};

struct read_text {
    const char *text;
    const char *kept; /* the catalog's copy, once a method has needed one */
};

struct dictionary {
    struct catalog *catalog;
    struct type_table *type_table;
    struct cursor columns[COLUMN_COUNT];
    enum decode_fault fault; /* the first; what is read after it is harmless but meaningless */
    struct intern text_copies;
    struct buffer clean_text;
    size_t used_text_bytes;
    ARRAY(struct read_text) texts;
    ARRAY(const struct event_type *) types;
    ARRAY(uint32_t) threads, label_sets; /* ids in the catalog */
};

/* Returns `holds`, and notes the fault when that is false. */
static inline bool require(struct dictionary *in, bool holds, enum decode_fault fault)
{
    if (!holds && !in->fault)
        in->fault = fault;
    return holds;
}

static inline uint64_t take(struct dictionary *in, enum column column)
{
    struct cursor *cursor = &in->columns[column];
    if (cursor->at < cursor->end && *cursor->at < 0x80)
        return *cursor->at++;
    uint64_t value = cursor_varint(cursor);
    require(in, !cursor->failed, FAULT_MALFORMED);
    return value;
}

/* The number, from 1, of the one among `count` things that is named; 0 after a fault. */
static inline uint32_t number_of(struct dictionary *in, uint64_t reference, size_t count)
{
    uint64_t index = reference - REFERENCE_FIRST;
    return require(in, index < count, FAULT_MALFORMED) ? (uint32_t)index + 1 : 0;
}

/* Lasts for the segment, and is never NULL. */
const char *take_text(struct dictionary *in);
/* The text, for a definition. Each use costs time by its length, so their sum has a limit. */
const char *use_text(struct dictionary *in, const char *text);
/* A text for a definition, as the catalog holds it. */
const char *take_kept_name(struct dictionary *in);
/* NULL after a fault. */
const struct event_type *take_type(struct dictionary *in);
uint32_t take_thread(struct dictionary *in);
uint32_t take_labels(struct dictionary *in);

size_t dictionary_bytes(const struct dictionary *in);
void dictionary_free(struct dictionary *in);
