#include "base/buffer.h"

#include "base/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

uint8_t *buffer_room(struct buffer *buffer, size_t extra)
{
    size_t wanted;
    if (__builtin_add_overflow(buffer->size, extra, &wanted) ||
        ((wanted > buffer->capacity || !buffer->bytes) &&
         !array_grow(&buffer->bytes, &buffer->capacity, wanted, 1))) {
        buffer->failed = true;
        return NULL;
    }
    return buffer->bytes + buffer->size;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    uint8_t *room = size ? buffer_room(buffer, size) : NULL;
    if (room) {
        memcpy(room, bytes, size);
        buffer->size += size;
    }
}

void buffer_text(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0) {
        buffer->failed = true;
        return;
    }
    buffer_append(buffer, text, (size_t)size);
    free(text);
}

const char *buffer_string(struct buffer *buffer)
{
    uint8_t *end = buffer_room(buffer, 1);
    if (!end || buffer->failed)
        return "";
    *end = 0;
    return (const char *)buffer->bytes;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
