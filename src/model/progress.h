/* A line on the terminal that says how far a long reading has come. */
#pragma once

#include "reader/reader.h"

struct progress {
    uint64_t total_bytes; /* 0 when unknown */
    uint64_t done_bytes;  /* of the inputs before the current one */
    struct reader_status status;
    struct reader_listener inner;
    uint64_t events;
    int64_t next_ns;
    bool shown;
};

/* A listener that passes everything to `inner`, and follows `progress->status`. */
struct reader_listener progress_listener(struct progress *progress, struct reader_listener inner);
void progress_end(struct progress *progress);
