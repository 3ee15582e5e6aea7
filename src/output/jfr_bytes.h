/* JFR's encodings of integers, strings and events. */
#pragma once

#include "base/buffer.h"
#include "schema/jfr_layout.h"

#include <string.h>

/* LEB128, except that a ninth byte has no continuation bit. */
static inline void jfr_put(struct buffer *out, uint64_t value)
{
    for (int i = 0; i < 8 && value >= 0x80; i++, value >>= 7)
        buffer_byte(out, (uint8_t)(value | 0x80));
    buffer_byte(out, (uint8_t)value);
}

/* Empty ones too: async-profiler's converter reads symbols in no other encoding. */
static inline void jfr_put_string(struct buffer *out, const char *text)
{
    buffer_byte(out, JFR_STRING_UTF8);
    jfr_put(out, strlen(text));
    buffer_text(out, text);
}

/* Appends `body` as an event, after a size that counts its own bytes too. */
static inline void jfr_put_event(struct buffer *out, const struct buffer *body)
{
    size_t size = body->size + 1;
    for (size_t limit = 0x80; size >= limit; limit <<= 7)
        size++;
    jfr_put(out, size);
    buffer_append(out, body->bytes, body->size);
    out->failed |= body->failed;
}
