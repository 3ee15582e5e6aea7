/* One chunk of a JFR file in memory: its types, its constant pools, and values read by them. */
#pragma once

#include "base/map.h"
#include "reader/source.h"

/* The fields that the import uses, whatever type they stand in. */
/* clang-format off */
#define JFR_FIELDS(X) \
    X(allocationSize) X(allocationTime) X(bytecodeIndex) X(cause) X(descriptor) X(duration) \
    X(eventThread) X(frames) X(gcId) X(heapUsed) X(hwThreads) X(id) X(javaArguments) X(javaName) \
    X(javaThreadId) X(jvmName) X(jvmVersion) X(lineNumber) X(lostSamples) X(method) X(modifiers) \
    X(monitorClass) X(name) X(objectClass) X(osName) X(osThreadId) X(parkedClass) X(pid) \
    X(previousOwner) X(sampledThread) X(samples) X(samplingPeriod) X(stackTrace) X(startTime) \
    X(state) X(tlabSize) X(truncated) X(type) X(value) X(virtual) X(weight) X(when)
/* clang-format on */

enum jfr_field_name {
#define X(name) JFR_##name,
    JFR_FIELDS(X)
#undef X
    JFR_OTHER_FIELD
};

enum jfr_shape {
    JFR_STRUCTURE,
    JFR_INTEGER,
    JFR_BYTE,
    JFR_FLOAT,
    JFR_DOUBLE,
    JFR_STRING
};

struct jfr_field {
    struct jfr_type *type;
    uint64_t type_id;
    enum jfr_field_name name;
    bool pooled, repeated;
    bool is_integer; /* one varint: an integer, or a key in its type's pool */
};

struct jfr_type {
    const char *name;
    enum jfr_shape shape;
    ARRAY(struct jfr_field) fields;
    bool only_integers;
    const struct jfr_field *named[JFR_OTHER_FIELD + 1]; /* NULL for those that it lacks */
    struct map pool;                                    /* from a key to an offset in the chunk */
    struct map resolved;                                /* from a key to what it was made into */
    enum jfr_field_name resolved_as; /* a field of the kind that `resolved` is for */
    uint32_t mapping;                /* for an event: what it is imported as */
};

struct jfr_chunk {
    struct source *source;
    struct cursor bytes;
    bool damaged;
    const char *passed_limit; /* why it counts as damaged, if for that; or NULL */
    uint64_t steps_left; /* empty structures take time but no bytes, so the time is bounded too */
    ARRAY(struct jfr_type) types;
    struct map type_numbers; /* by id, from 1 */
    struct jfr_type *string_type;
    struct buffer text, units;
};

/* The known fields of a value: each an integer, a key, or else its offset in the chunk. */
struct jfr_record {
    const struct jfr_type *type; /* NULL when there is no such value; every field is then 0 */
    uint64_t values[JFR_OTHER_FIELD + 1];
};

/* LEB128, except that a ninth byte has no continuation bit. */
static inline uint64_t jfr_integer(struct cursor *in)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
        uint8_t byte = cursor_byte(in);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return value | (uint64_t)cursor_byte(in) << 56;
}

static inline struct jfr_type *jfr_type_with_id(const struct jfr_chunk *chunk, uint64_t id)
{
    uint32_t number = map_get(&chunk->type_numbers, id);
    return number ? &chunk->types.items[number - 1] : NULL;
}

/* Returns `holds`. Damage may look like too large a value, so that only ends the chunk. */
static inline bool jfr_within(struct jfr_chunk *chunk, bool holds, const char *limit)
{
    if (!holds)
        chunk->passed_limit = limit;
    return holds;
}

/* The bytes from the offset to the end of the chunk. */
struct cursor jfr_at(const struct jfr_chunk *chunk, uint64_t offset);
/* Takes an event off `events`, and returns what follows its size. */
struct cursor jfr_next_event(struct cursor *events);
/* Notes where each constant of a checkpoint event stands. False when the event is malformed. */
bool jfr_index_checkpoint(struct jfr_chunk *chunk, struct cursor event);

/* Malformed bytes set `in->failed`. */
void jfr_read_record(struct jfr_chunk *chunk, const struct jfr_type *type, struct cursor *in,
                     struct jfr_record *record);
/* Reads the value that a field holds or refers to. */
void jfr_follow(struct jfr_chunk *chunk, const struct jfr_record *record, enum jfr_field_name name,
                struct jfr_record *value);

/* Texts are valid UTF-8, never NULL, and the caller's to change until it asks for the next. */
char *jfr_read_string(struct jfr_chunk *chunk, struct cursor *in);
/* A field that is a string, or a wrapper of one such as a symbol. */
char *jfr_text(struct jfr_chunk *chunk, const struct jfr_record *record, enum jfr_field_name name);
/* A copy in the catalog. */
const char *jfr_keep(struct jfr_chunk *chunk, const char *text);

void jfr_chunk_free(struct jfr_chunk *chunk);
