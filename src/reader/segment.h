/* Turns the payloads of one segment's blocks into events. */
#pragma once

#include "reader/paths.h"
#include "reader/reader.h"
#include "schema/lanes.h"

struct segment {
    struct dictionary in;
    struct lanes lanes;
    struct path_decoder paths;
    struct ZSTD_DCtx_s *stream;
    struct buffer plain;    /* the columns of one block */
    const bool *has_enough; /* see reader_stop_when; may be NULL */
};

/* Passes on the block's events, up to the first fault. After one, the segment must end. */
enum decode_fault segment_decode(struct segment *segment, struct cursor payload,
                                 const struct reader_listener *listener);
/* Frees everything, and leaves the segment ready for another one's first block. */
void segment_end(struct segment *segment);
