/* The layout of a recording, which the encoder writes and the reader checks (docs/format.md). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BLOCK_MAGIC "\x89SMP"

enum {
    FORMAT_VERSION = 1,
    BLOCK_MAGIC_BYTES = 4,
    BLOCK_HEADER_BYTES = 22,
    BLOCK_MAX_BYTES = 64 << 20, /* of a payload, compressed or not */
    WINDOW_MAX_LOG = 23         /* of the zstd stream */
};

enum block_flag {
    BLOCK_FIRST = 1,  /* of its segment */
    BLOCK_LAST = 2,   /* of its segment */
    BLOCK_CLOSES = 4, /* the recording */
};

/* Values of one sort stand together, because they compress better so. */
enum column {
    COLUMN_LANES,
    COLUMN_TIMES,
    COLUMN_CHANGES,
    COLUMN_VALUES,
    COLUMN_DEPTHS,
    COLUMN_PATHS,
    COLUMN_EDGES,
    COLUMN_KINDS,
    COLUMN_BCIS,
    COLUMN_LINES,
    COLUMN_REFERENCES,
    COLUMN_TEXTS,
    COLUMN_COUNT
};

/* How a lane, a type, a thread, a set of labels, a class, a method or a text is named. The
 * definition of a new one follows, and it takes the next number. */
enum reference {
    REFERENCE_USUAL, /* the one that the context predicts, or none */
    REFERENCE_NEW,
    REFERENCE_FIRST /* and up: the first one that the segment defined, and so on */
};

/* A step along a stack, from a frame to its callee. */
enum step {
    STEP_END,
    STEP_NEW,  /* the edge's definition follows */
    STEP_FIRST /* and up: the first edge that was defined from this frame, and so on */
};

struct block_header {
    uint8_t version, flags;
    uint32_t payload_bytes;
    uint64_t checksum;
};

void block_header_write(const struct block_header *header, uint8_t out[BLOCK_HEADER_BYTES]);
/* False when the bytes are not an intact header. */
bool block_header_read(const uint8_t bytes[BLOCK_HEADER_BYTES], struct block_header *header);
/* `previous` is the checksum of the block before in the segment, or 0. The chain makes a missing or
 * misplaced block fail as a damaged one does. */
uint64_t block_checksum(const uint8_t *payload, size_t size, uint64_t previous);
