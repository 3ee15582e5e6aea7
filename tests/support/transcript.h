/* Events as lines of text, so that those of different catalogs can be compared. */
#pragma once

#include "base/buffer.h"
#include "reader/reader.h"

struct transcript {
    struct catalog catalog;
    struct buffer text;
    struct reader_status status;
    struct error error;
    bool readable;
};

void transcribe_event(struct buffer *text, const struct catalog *catalog,
                      const struct event *event);
void transcribe_block(struct buffer *text, int64_t from_ns, int64_t to_ns);
struct reader_listener transcript_listener(struct transcript *transcript);
/* Feeds the bytes to a reader, `piece_size` at a time. */
struct transcript transcribe_recording(const void *bytes, size_t size, size_t piece_size);
void transcript_free(struct transcript *transcript);
