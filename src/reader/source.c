#include "reader/source.h"

#include "reader/bounds.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum {
    READ_BYTES = 64 << 10
};

bool source_fail(struct source *source, const char *format, ...)
{
    if (source->failed)
        return false;
    source->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(source->error->message, sizeof source->error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool source_allocated(struct source *source, bool made)
{
    return made || source_fail(source, "out of memory");
}

bool source_check_memory(struct source *source, size_t other_bytes)
{
    return catalog_bytes(source->catalog) + other_bytes <= LIMIT_CATALOG_BYTES ||
           source_fail(source, "its names and stacks pass the limit of %d MiB",
                       LIMIT_CATALOG_BYTES >> 20);
}

static void read_more(struct source *source)
{
    if (source_has_enough(source)) {
        source->file = NULL;
        return;
    }
    uint8_t *room = buffer_room(&source->ahead, READ_BYTES);
    int size = source_allocated(source, room) ? gzread(source->file, room, READ_BYTES) : 0;
    int code = Z_OK;
    if (size <= 0)
        gzerror(source->file, &code);
    if (code != Z_OK)
        source_fail(source, "%s",
                    code == Z_ERRNO ? strerror(errno) : "its gzip data is cut or damaged");
    if (size <= 0) {
        source->file = NULL;
        return;
    }
    source->ahead.size += (size_t)size;
    if (gzdirect(source->file))
        source->status->bytes += (uint64_t)size;
    else if (gzoffset(source->file) > 0)
        source->status->bytes = (uint64_t)gzoffset(source->file);
}

struct cursor source_peek(struct source *source, size_t size)
{
    struct buffer *ahead = &source->ahead;
    if (source->file && ahead->size - source->used < size) {
        ahead->size -= source->used;
        if (source->used)
            memmove(ahead->bytes, ahead->bytes + source->used, ahead->size);
        source->used = 0;
        while (source->file && ahead->size < size)
            read_more(source);
    }
    return ahead->bytes ? cursor_over(ahead->bytes + source->used, ahead->size - source->used)
                        : cursor_over("", 0);
}
