/* The big-endian integers and counted texts of a class file. */
#pragma once

#include "base/buffer.h"

#include <string.h>

/* Modified UTF-8 that is not ended by a NUL. */
struct utf8 {
    const char *bytes;
    size_t size;
};

static inline struct utf8 utf8_of(const char *text)
{
    return (struct utf8){text, strlen(text)};
}

static inline bool utf8_equal(struct utf8 left, struct utf8 right)
{
    return left.size == right.size && memcmp(left.bytes, right.bytes, left.size) == 0;
}

static inline bool utf8_is(struct utf8 text, const char *other)
{
    return utf8_equal(text, utf8_of(other));
}

static inline bool utf8_starts(struct utf8 text, const char *prefix)
{
    return text.size >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

static inline uint16_t u16_at(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t u32_at(const uint8_t *bytes)
{
    return (uint32_t)u16_at(bytes) << 16 | u16_at(bytes + 2);
}

static inline uint16_t take_u16(struct cursor *cursor)
{
    const uint8_t *bytes = cursor_take(cursor, 2);
    return bytes ? u16_at(bytes) : 0;
}

static inline uint32_t take_u32(struct cursor *cursor)
{
    const uint8_t *bytes = cursor_take(cursor, 4);
    return bytes ? u32_at(bytes) : 0;
}

/* The next `size` bytes as a cursor of their own; empty when there are not that many. */
static inline struct cursor take_part(struct cursor *cursor, size_t size)
{
    const uint8_t *bytes = cursor_take(cursor, size);
    return bytes ? cursor_over(bytes, size) : *cursor;
}

static inline void put_u16(struct buffer *out, uint32_t value)
{
    buffer_byte(out, (uint8_t)(value >> 8));
    buffer_byte(out, (uint8_t)value);
}

static inline void put_u32(struct buffer *out, uint32_t value)
{
    put_u16(out, value >> 16);
    put_u16(out, value);
}

/* Starts an attribute, and returns what attribute_end needs to fill in its length. */
static inline size_t attribute_begin(struct buffer *out, uint16_t name)
{
    put_u16(out, name);
    put_u32(out, 0);
    return out->size;
}

static inline void attribute_end(struct buffer *out, size_t start)
{
    for (size_t i = 0; i < 4 && !out->failed; i++)
        out->bytes[start - 1 - i] = (uint8_t)((out->size - start) >> 8 * i);
}
