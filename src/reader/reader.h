/* Turns bytes into checked events. One reader serves files and live streams, and trusts neither. */
#pragma once

#include "base/error.h"
#include "schema/catalog.h"
#include "schema/event.h"

struct reader_listener {
    /* Event types stay valid, at one address for equal types, until the reader is freed. */
    void (*event)(void *context, const struct event *event);
    /* After each block's events: the time it covers, since the epoch. May be NULL. */
    void (*block)(void *context, int64_t from_ns, int64_t to_ns);
    void *context;
};

struct reader_status {
    bool closed; /* the last block read marks the end of a recording, and nothing follows it */
    uint32_t version;
    uint64_t bytes, blocks;
    uint64_t damaged_blocks;
    uint64_t skipped_bytes; /* damaged, or unreadable without something that was */
    uint64_t cut_bytes;     /* an unfinished block at the end */
};

struct reader;

/* Events refer to `catalog`, which several readers may share. NULL without memory. */
struct reader *reader_new(struct catalog *catalog, struct reader_listener listener);
void reader_free(struct reader *reader);

/* Takes the next bytes, cut anywhere, and passes on the events of every block that is complete.
 * False only when nothing more can be read: not a recording, a later version, a limit passed. */
bool reader_feed(struct reader *reader, const void *bytes, size_t size, struct error *error);
/* Says that no more bytes will come. */
bool reader_finish(struct reader *reader, struct error *error);
/* True when what comes next needs nothing that came before, so that a new reader could take it. */
bool reader_is_between_segments(const struct reader *reader);
const struct reader_status *reader_status(const struct reader *reader);

/* Passes on no more events once `*has_enough` is true. The status then means nothing. */
void reader_stop_when(struct reader *reader, const bool *has_enough);

struct type_table;
/* Keeps event types in `table`, which outlives the reader. Call it before the first bytes. */
void reader_share_types(struct reader *reader, struct type_table *table);
