/* A growable run of bytes. A zeroed buffer is empty.
 * When memory runs out `failed` is set and stays set, so one check after many appends is enough. */
#pragma once

#include "base/varint.h"

struct buffer {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed;
};

/* Makes room for `extra` more bytes and returns where they start, or NULL. The size is unchanged.
 */
uint8_t *buffer_room(struct buffer *buffer, size_t extra);
void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_text(struct buffer *buffer, const char *text);
void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* The contents as a C string, valid until the next change; "" after a failure. */
const char *buffer_string(struct buffer *buffer);
void buffer_free(struct buffer *buffer);

static inline void buffer_byte(struct buffer *buffer, uint8_t byte)
{
    if (buffer->size < buffer->capacity || buffer_room(buffer, 1))
        buffer->bytes[buffer->size++] = byte;
}

static inline void buffer_varint(struct buffer *buffer, uint64_t value)
{
    if (buffer->size + VARINT_MAX_BYTES <= buffer->capacity ||
        buffer_room(buffer, VARINT_MAX_BYTES))
        buffer->size += varint_put(buffer->bytes + buffer->size, value);
}
