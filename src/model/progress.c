#include "model/progress.h"

#include "base/time.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum {
    EVENTS_PER_LOOK = 1024
};

#define QUIET_NS (400 * MILLISECOND)
#define REDRAW_NS (100 * MILLISECOND)

static void draw(struct progress *progress)
{
    uint64_t bytes = progress->done_bytes + progress->status.bytes;
    fprintf(stderr, "\rsampler: reading, %" PRIu64 " events", progress->events);
    if (bytes < progress->total_bytes)
        fprintf(stderr, ", %" PRIu64 " %%", 100 * bytes / progress->total_bytes);
    fputs("\033[K", stderr);
    progress->shown = true;
    progress->next_ns = now_ns() + REDRAW_NS;
}

static void pass_event(void *context, const struct event *event)
{
    struct progress *progress = context;
    if (++progress->events % EVENTS_PER_LOOK == 0 && now_ns() >= progress->next_ns)
        draw(progress);
    progress->inner.event(progress->inner.context, event);
}

static void pass_block(void *context, int64_t from_ns, int64_t to_ns)
{
    struct progress *progress = context;
    progress->inner.block(progress->inner.context, from_ns, to_ns);
}

struct reader_listener progress_listener(struct progress *progress, struct reader_listener inner)
{
    if (!isatty(STDERR_FILENO))
        return inner;
    progress->inner = inner;
    if (!progress->next_ns)
        progress->next_ns = now_ns() + QUIET_NS;
    return (struct reader_listener){.event = pass_event, .block = pass_block, .context = progress};
}

void progress_end(struct progress *progress)
{
    if (progress->shown)
        fputs("\r\033[K", stderr);
}
