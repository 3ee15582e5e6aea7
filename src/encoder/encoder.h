/* Turns events into the bytes of a recording (docs/format.md). Files and live streams hold the
 * same bytes: segments, each readable alone and made of checksummed blocks, so that any run of
 * whole segments is a recording. Not thread-safe. */
#pragma once

#include "base/buffer.h"
#include "schema/catalog.h"
#include "schema/event.h"

enum block_end {
    BLOCK_CONTINUES,
    BLOCK_ENDS_SEGMENT,  /* the encoder forgets the catalog's ids and all it has written */
    BLOCK_ENDS_RECORDING /* the same, and marks the recording as closed */
};

struct encoder;

/* The catalog outlives the encoder, and may be emptied only between segments. NULL without memory.
 */
struct encoder *encoder_new(const struct catalog *catalog);
void encoder_free(struct encoder *encoder);

/* Adds an event to the open block. Its type must stay at its address until the segment ends. */
void encoder_add(struct encoder *encoder, const struct event *event);

/* Appends the open block to `out`, covering the time from `from_ns` to `to_ns` since the epoch.
 * False when memory ran out: the block is lost, and the segment has ended. */
bool encoder_flush(struct encoder *encoder, int64_t from_ns, int64_t to_ns, enum block_end end,
                   struct buffer *out);

/* Roughly the bytes in the open block, before compression. */
size_t encoder_pending_bytes(const struct encoder *encoder);
/* True when the segment should end, to keep the encoder's memory bounded. */
bool encoder_is_full(const struct encoder *encoder);
