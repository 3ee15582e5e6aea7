/* The bytes of an input, with as much look-ahead as its format needs, and where its events go. */
#pragma once

#include "base/buffer.h"
#include "reader/reader.h"

struct source {
    struct gzFile_s *file; /* NULL once all the bytes are in `ahead` */
    struct buffer ahead;
    size_t used; /* of `ahead` */
    bool failed; /* the error says why */

    struct catalog *catalog;
    struct reader_listener listener;
    const bool *has_enough; /* once true, the listener wants no more events; may be NULL */
    struct reader_status *status;
    struct error *error;
};

/* At least `size` bytes, unless the input ends or fails first. Valid until the next call. */
struct cursor source_peek(struct source *source, size_t size);

static inline void source_skip(struct source *source, size_t size)
{
    source->used += size;
}

static inline bool source_has_enough(const struct source *source)
{
    return source->has_enough && *source->has_enough;
}

static inline void source_emit(const struct source *source, struct event event)
{
    source->listener.event(source->listener.context, &event);
}

/* Sets the error, unless one is set, and returns false. */
bool source_fail(struct source *source, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Fails, and returns false, unless there was the memory for what `made` stands for. */
bool source_allocated(struct source *source, bool made);
/* Fails once the catalog, with `other_bytes` of the caller's, passes its limit. */
bool source_check_memory(struct source *source, size_t other_bytes);
