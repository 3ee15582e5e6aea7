/* Compresses columns into the checksummed blocks of one segment. Zeroed, it starts a segment. */
#pragma once

#include "base/buffer.h"
#include "schema/layout.h"

struct block_writer {
    struct ZSTD_CCtx_s *stream;
    uint64_t checksum; /* of the block before */
};

/* Appends one block, or nothing when memory runs out or the columns pass BLOCK_MAX_BYTES. */
bool block_write(struct block_writer *writer, const struct buffer columns[COLUMN_COUNT],
                 int64_t from_ns, int64_t to_ns, unsigned flags, struct buffer *out);
size_t block_writer_bytes(const struct block_writer *writer);
void block_writer_free(struct block_writer *writer);
