/* A queue of blocks, and a thread that takes them to an outlet, so that no disk or subscriber can
 * hold up the writer. Any thread may call these; only those that say so wait. */
#pragma once

#include "outlet/outlet.h"

enum {
    SINK_BACKLOG_BYTES = 4 << 20,
    SINK_WINDOW_BYTES = 64 << 20
};

struct sink;

struct sink_plan {
    struct outlet *outlet; /* which the sink takes over; may be NULL with a window */
    /* If set, only the segments that cover this much time are held, until the sink is closed. */
    int64_t window_ns;
    bool awaited;         /* the caller asks sink_await_open, and so reports a failure to open */
    void (*failed)(void); /* called on the sink's thread */
};

/* The caller holds the sink until it releases it. */
struct sink *sink_new(struct sink_plan plan, struct error *error);
struct sink *sink_hold(struct sink *sink);
void sink_release(struct sink *sink);

/* False without memory. */
bool sink_put(struct sink *sink, const struct buffer *block, int64_t to_ns, enum parcel_end end);
/* Says that no more blocks will come. */
void sink_close(struct sink *sink);

/* The bytes that the outlet has yet to take. */
size_t sink_backlog(struct sink *sink);
/* Whether the window's memory, and not its time, last made it drop a segment. */
bool sink_is_cut_short(const struct sink *sink);
bool sink_has_failed(struct sink *sink, struct error *error);
bool sink_has_files(const struct sink *sink);
/* Appends where the blocks go. */
void sink_describe(struct sink *sink, struct buffer *out);

/* Each waits a few seconds at most, and is false if the outlet has failed or does not answer. */
bool sink_await_open(struct sink *sink, struct error *error);
bool sink_await_written(struct sink *sink, struct error *error);
/* Waits, however long it takes, until a closed sink no longer uses its outlet. */
void sink_await_end(struct sink *sink);
/* Writes the window or the files to `fd`, up to the last block that closes. Waits for `fd`. */
bool sink_dump(struct sink *sink, int fd);

/* Gives all closed sinks a last, bounded time to finish. False if a file is left unfinished. */
bool sinks_await_exit(void);
