/* Seeded recordings that use every kind of field, and the text that reading them must give. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

struct written_block {
    size_t start, end;           /* in the bytes */
    size_t text_start, text_end; /* in the text */
    bool ends_segment;
};

struct random_recording {
    struct buffer bytes, text;
    ARRAY(struct written_block) blocks;
};

struct random_recording random_recording(uint64_t seed, size_t block_count, size_t most_events);
void random_recording_free(struct random_recording *recording);
