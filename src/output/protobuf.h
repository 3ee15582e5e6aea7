/* The part of Protocol Buffers' encoding that pprof needs. */
#pragma once

#include "base/buffer.h"

static inline void protobuf_number(struct buffer *out, unsigned field, uint64_t value)
{
    buffer_varint(out, field << 3);
    buffer_varint(out, value);
}

static inline void protobuf_bytes(struct buffer *out, unsigned field, const void *bytes,
                                  size_t size)
{
    buffer_varint(out, field << 3 | 2);
    buffer_varint(out, size);
    buffer_append(out, bytes, size);
}

/* Moves `inner`, a message or packed numbers, into a field of `out`. */
static inline void protobuf_nest(struct buffer *out, unsigned field, struct buffer *inner)
{
    protobuf_bytes(out, field, inner->bytes, inner->size);
    out->failed |= inner->failed;
    inner->size = 0;
}
