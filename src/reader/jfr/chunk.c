#include "reader/jfr/chunk.h"

#include "base/mutf8.h"
#include "reader/bounds.h"
#include "schema/jfr_layout.h"

#include <endian.h>
#include <string.h>

#define STEPS_LIMIT "64 values for each of its bytes"

struct cursor jfr_at(const struct jfr_chunk *chunk, uint64_t offset)
{
    struct cursor in = chunk->bytes;
    cursor_take(&in, offset);
    return in;
}

struct cursor jfr_next_event(struct cursor *events)
{
    struct cursor event = *events;
    uint64_t size = jfr_integer(&event);
    if (event.failed || size <= (size_t)(event.at - events->at))
        size = SIZE_MAX;
    cursor_take(events, size);
    event.end = events->at;
    event.failed = events->failed;
    return event;
}

/* This passes over most of a file, so it takes eight bytes at a time where it can. */
static void skip_integers(struct cursor *in, uint64_t count)
{
    const uint8_t *at = in->at;
    unsigned length = 0; /* of the unfinished integer */
    while (count && at < in->end) {
        uint64_t ends = 0;
        if (count >= sizeof ends && (size_t)(in->end - at) >= sizeof ends) {
            memcpy(&ends, at, sizeof ends);
            ends = ~le64toh(ends) & 0x8080808080808080U;
        }
        if (ends && length + (unsigned)__builtin_ctzll(ends) / 8 <= 8) {
            count -= (ends >> 7) * 0x0101010101010101U >> 56;
            length = (unsigned)__builtin_clzll(ends) / 8;
            at += sizeof ends;
        } else {
            unsigned is_last = (*at++ < 0x80) | (length == 8);
            length = (length + 1) & (is_last - 1);
            count -= is_last;
        }
    }
    in->at = at;
    in->failed |= count != 0;
}

static void skip_string(struct cursor *in)
{
    uint8_t encoding = cursor_byte(in);
    uint64_t size = encoding > JFR_STRING_EMPTY ? jfr_integer(in) : 0;
    if (encoding == JFR_STRING_CHARS)
        skip_integers(in, size);
    else if (encoding != JFR_STRING_POOLED)
        cursor_take(in, size);
    in->failed |= encoding > JFR_STRING_LATIN1;
}

static void skip_field(struct jfr_chunk *chunk, const struct jfr_field *field, struct cursor *in,
                       unsigned nesting);

static void skip_value(struct jfr_chunk *chunk, const struct jfr_type *type, struct cursor *in,
                       unsigned nesting)
{
    static const size_t sizes[] = {[JFR_BYTE] = 1, [JFR_FLOAT] = 4, [JFR_DOUBLE] = 8};
    if (!jfr_within(chunk, nesting <= LIMIT_NESTING, "16 levels of nesting") ||
        !jfr_within(chunk, chunk->steps_left, STEPS_LIMIT)) {
        in->failed = true;
        return;
    }
    chunk->steps_left--;
    if (type->shape == JFR_STRING)
        skip_string(in);
    else if (type->shape == JFR_INTEGER)
        jfr_integer(in);
    else if (type->shape != JFR_STRUCTURE)
        cursor_take(in, sizes[type->shape]);
    else
        for (size_t i = 0; i < type->fields.count && !in->failed; i++)
            skip_field(chunk, &type->fields.items[i], in, nesting + 1);
}

static void skip_field(struct jfr_chunk *chunk, const struct jfr_field *field, struct cursor *in,
                       unsigned nesting)
{
    uint64_t count = field->repeated ? jfr_integer(in) : 1;
    if (field->repeated && count > cursor_left(in))
        in->failed = true;
    else if (field->pooled)
        skip_integers(in, count);
    else if (field->type->only_integers)
        skip_integers(in, count * field->type->fields.count);
    else
        for (; count && !in->failed; count--)
            skip_value(chunk, field->type, in, nesting);
}

static uint32_t offset_of(const struct jfr_chunk *chunk, const struct cursor *in)
{
    return (uint32_t)(in->at - chunk->bytes.at);
}

bool jfr_index_checkpoint(struct jfr_chunk *chunk, struct cursor event)
{
    skip_integers(&event, 3); /* its start, its duration and the way to the one before */
    cursor_byte(&event);
    for (uint64_t pools = jfr_integer(&event); pools && !event.failed; pools--) {
        struct jfr_type *type = jfr_type_with_id(chunk, jfr_integer(&event));
        if (!type)
            return false;
        for (uint64_t count = jfr_integer(&event); count && !event.failed; count--) {
            uint64_t key = jfr_integer(&event);
            if (!source_allocated(chunk->source,
                                  map_put(&type->pool, key, offset_of(chunk, &event))))
                return false;
            skip_value(chunk, type, &event, 0);
        }
    }
    return !event.failed;
}

/* Many fields may refer to one long constant, so reading it counts against the chunk's steps. */
static void spend(struct jfr_chunk *chunk, size_t steps)
{
    chunk->steps_left -= steps < chunk->steps_left ? steps : chunk->steps_left;
    chunk->damaged |= !jfr_within(chunk, chunk->steps_left, STEPS_LIMIT);
}

void jfr_read_record(struct jfr_chunk *chunk, const struct jfr_type *type, struct cursor *in,
                     struct jfr_record *record)
{
    *record = (struct jfr_record){.type = type};
    const uint8_t *start = in->at;
    for (size_t i = 0; i < type->fields.count && !in->failed; i++) {
        const struct jfr_field *field = &type->fields.items[i];
        if (field->is_integer) {
            record->values[field->name] = jfr_integer(in);
        } else if (field->type->shape == JFR_BYTE && !field->repeated) {
            record->values[field->name] = cursor_byte(in);
        } else {
            record->values[field->name] = offset_of(chunk, in);
            /* A stack's frames come last, and whoever wants them reads them. */
            if (field->name != JFR_frames || i + 1 < type->fields.count)
                skip_field(chunk, field, in, 0);
        }
    }
    spend(chunk, (size_t)(in->at - start));
}

/* The offset of the value that the field holds or refers to; 0 for none. */
static uint64_t locate(const struct jfr_field *field, uint64_t value)
{
    if (!field || field->repeated)
        return 0;
    return field->pooled ? map_get(&field->type->pool, value) : value;
}

void jfr_follow(struct jfr_chunk *chunk, const struct jfr_record *record, enum jfr_field_name name,
                struct jfr_record *value)
{
    const struct jfr_field *field = record->type ? record->type->named[name] : NULL;
    uint64_t offset = locate(field, record->values[name]);
    if (!offset || field->type->shape != JFR_STRUCTURE || chunk->damaged) {
        *value = (struct jfr_record){0};
        return;
    }
    struct cursor in = jfr_at(chunk, offset);
    jfr_read_record(chunk, field->type, &in, value);
    chunk->damaged |= in.failed;
}

/* Writes each UTF-16 unit as modified UTF-8 does, whose reader then joins the surrogates. */
static void append_units(struct jfr_chunk *chunk, struct cursor *in, uint64_t count, bool latin1)
{
    struct buffer *units = &chunk->units;
    for (units->size = 0; count && !in->failed; count--) {
        uint16_t unit = latin1 ? cursor_byte(in) : (uint16_t)jfr_integer(in);
        if (unit >= 0x800)
            buffer_byte(units, 0xe0 | unit >> 12);
        if (unit >= 0x80)
            buffer_byte(units, (unit >= 0x800 ? 0x80 : 0xc0) | (unit >> 6 & 0x3f));
        buffer_byte(units, unit >= 0x80 ? 0x80 | (unit & 0x3f) : unit);
    }
    if (units->size)
        mutf8_append(&chunk->text, units->bytes, units->size);
}

static char *finish_text(struct jfr_chunk *chunk)
{
    static char empty[1];
    buffer_string(&chunk->text);
    spend(chunk, chunk->text.size);
    bool whole = source_allocated(chunk->source, !chunk->text.failed && !chunk->units.failed);
    return whole ? (char *)chunk->text.bytes : empty;
}

char *jfr_read_string(struct jfr_chunk *chunk, struct cursor *in)
{
    chunk->text.size = 0;
    struct cursor pooled;
    uint8_t encoding = cursor_byte(in);
    if (encoding == JFR_STRING_POOLED) {
        uint64_t key = jfr_integer(in);
        uint32_t offset = chunk->string_type ? map_get(&chunk->string_type->pool, key) : 0;
        pooled = jfr_at(chunk, offset);
        in = &pooled;
        encoding = offset ? cursor_byte(in) : JFR_STRING_NULL;
    }
    uint64_t size = encoding > JFR_STRING_POOLED ? jfr_integer(in) : 0;
    if (size > LIMIT_TEXT_BYTES || size > cursor_left(in) || encoding > JFR_STRING_LATIN1)
        in->failed = true;
    else if (encoding == JFR_STRING_UTF8)
        mutf8_append(&chunk->text, cursor_take(in, size), size);
    else
        append_units(chunk, in, size, encoding == JFR_STRING_LATIN1);
    chunk->damaged |= in->failed;
    return finish_text(chunk);
}

char *jfr_text(struct jfr_chunk *chunk, const struct jfr_record *record, enum jfr_field_name name)
{
    const struct jfr_field *field = record->type ? record->type->named[name] : NULL;
    uint64_t offset = locate(field, record->values[name]);
    if (offset && field->type->shape == JFR_STRUCTURE && field->type->fields.count) {
        field = &field->type->fields.items[0];
        offset = field->pooled || field->repeated ? 0 : offset;
    }
    if (offset && field->type->shape == JFR_STRING && !chunk->damaged) {
        struct cursor in = jfr_at(chunk, offset);
        return jfr_read_string(chunk, &in);
    }
    chunk->text.size = 0;
    return finish_text(chunk);
}

const char *jfr_keep(struct jfr_chunk *chunk, const char *text)
{
    const char *copy = catalog_text(chunk->source->catalog, text, strlen(text));
    source_check_memory(chunk->source, 0);
    return source_allocated(chunk->source, copy) ? copy : "";
}

void jfr_chunk_free(struct jfr_chunk *chunk)
{
    for (size_t i = 0; i < chunk->types.count; i++) {
        array_free(&chunk->types.items[i].fields);
        map_free(&chunk->types.items[i].pool);
        map_free(&chunk->types.items[i].resolved);
    }
    array_free(&chunk->types);
    map_free(&chunk->type_numbers);
    buffer_free(&chunk->text);
    buffer_free(&chunk->units);
}
