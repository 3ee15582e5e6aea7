#include "agent/sink/sink.h"

#include "agent/background.h"
#include "base/file.h"
#include "base/time.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define FILE_PATIENCE_NS (3 * SECOND)
#define SUBSCRIBER_PATIENCE_NS (250 * MILLISECOND)

struct sink {
    struct sink_plan plan;
    struct parcel *first, *last;
    size_t bytes;
    uint64_t parcels_put, parcels_gone;
    unsigned holders;
    bool opened, closed, failed, ended;
    struct error error;
    pthread_cond_t work;
};

/* One lock serves all sinks, since it is never held across a system call that can block. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t progress;
static pthread_once_t progress_once = PTHREAD_ONCE_INIT;
static unsigned running_files, running_sockets;

static unsigned *running_count(const struct sink *sink)
{
    return sink->plan.outlet->is_file ? &running_files : &running_sockets;
}

static void init_progress(void)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&progress, &attributes);
}

/* False once the deadline has passed. */
static bool await_progress(int64_t deadline_ns)
{
    struct timespec deadline = timespec_of(deadline_ns);
    return pthread_cond_timedwait(&progress, &lock, &deadline) == 0;
}

static void drop_first(struct sink *sink)
{
    struct parcel *parcel = sink->first;
    sink->first = parcel->next;
    sink->bytes -= sizeof *parcel + parcel->size;
    sink->parcels_gone++;
    free(parcel);
}

/* Called with the lock, which it gives up while it writes. */
static bool deliver(struct sink *sink, struct error *error)
{
    for (;;) {
        pthread_cond_broadcast(&progress);
        while (!sink->closed && (!sink->first || sink->plan.window_ns))
            pthread_cond_wait(&sink->work, &lock);
        const struct parcel *parcel = sink->first;
        if (!parcel)
            return true;
        pthread_mutex_unlock(&lock);
        bool written = sink->plan.outlet->write(sink->plan.outlet, parcel, error);
        pthread_mutex_lock(&lock);
        if (!written)
            return false;
        drop_first(sink);
    }
}

static void *run_sink(void *argument)
{
    struct sink *sink = argument;
    struct outlet *outlet = sink->plan.outlet;
    struct error error = {{0}};
    bool opened = !outlet->open || outlet->open(outlet, &error);
    pthread_mutex_lock(&lock);
    sink->opened = opened;
    bool delivered = opened && deliver(sink, &error);
    pthread_mutex_unlock(&lock);
    outlet->close(outlet);
    if (!delivered && outlet->is_file && (opened || !sink->plan.awaited))
        report("%s. The recording has stopped, and the application runs on.", error.message);
    pthread_mutex_lock(&lock);
    sink->error = error;
    sink->failed = !delivered;
    sink->ended = true;
    --*running_count(sink);
    pthread_cond_broadcast(&progress);
    pthread_mutex_unlock(&lock);
    if (!delivered)
        sink->plan.failed();
    sink_release(sink);
    return NULL;
}

static void free_sink(struct sink *sink)
{
    while (sink->first)
        drop_first(sink);
    if (sink->plan.outlet)
        sink->plan.outlet->free(sink->plan.outlet);
    free(sink);
}

struct sink *sink_new(struct sink_plan plan, struct error *error)
{
    pthread_once(&progress_once, init_progress);
    struct sink *sink = malloc(sizeof *sink);
    if (!sink) {
        if (plan.outlet)
            plan.outlet->free(plan.outlet);
        error_set(error, "out of memory");
        return NULL;
    }
    *sink = (struct sink){plan, .holders = plan.outlet ? 2 : 1, .opened = !plan.outlet,
                          .ended = !plan.outlet, .work = PTHREAD_COND_INITIALIZER};
    if (!plan.outlet)
        return sink;
    pthread_mutex_lock(&lock);
    bool started = background_start("sampler-sink", run_sink, sink, error);
    *running_count(sink) += started;
    pthread_mutex_unlock(&lock);
    if (started)
        return sink;
    free_sink(sink);
    return NULL;
}

struct sink *sink_hold(struct sink *sink)
{
    pthread_mutex_lock(&lock);
    sink->holders++;
    pthread_mutex_unlock(&lock);
    return sink;
}

void sink_release(struct sink *sink)
{
    pthread_mutex_lock(&lock);
    bool last = --sink->holders == 0;
    pthread_mutex_unlock(&lock);
    if (last)
        free_sink(sink);
}

static void trim_window(struct sink *sink)
{
    for (;;) {
        size_t count = 1;
        const struct parcel *end = sink->first;
        for (; end->next && end->end == PARCEL_CONTINUES; end = end->next)
            count++;
        bool old = end->to_ns <= sink->last->to_ns - sink->plan.window_ns;
        if (!end->next || (!old && sink->bytes <= SINK_WINDOW_BYTES))
            return;
        while (count--)
            drop_first(sink);
    }
}

bool sink_put(struct sink *sink, const struct buffer *block, int64_t to_ns, enum parcel_end end)
{
    struct parcel *parcel = malloc(sizeof *parcel + block->size);
    if (!parcel)
        return false;
    *parcel = (struct parcel){.to_ns = to_ns, .end = end, .size = block->size};
    memcpy(parcel->bytes, block->bytes, block->size);
    pthread_mutex_lock(&lock);
    *(sink->first ? &sink->last->next : &sink->first) = parcel;
    sink->last = parcel;
    sink->bytes += sizeof *parcel + parcel->size;
    sink->parcels_put++;
    if (sink->plan.window_ns)
        trim_window(sink);
    else
        pthread_cond_signal(&sink->work);
    pthread_mutex_unlock(&lock);
    return true;
}

void sink_close(struct sink *sink)
{
    pthread_mutex_lock(&lock);
    sink->closed = true;
    pthread_cond_signal(&sink->work);
    pthread_mutex_unlock(&lock);
}

size_t sink_backlog(struct sink *sink)
{
    pthread_mutex_lock(&lock);
    size_t bytes = sink->plan.window_ns ? 0 : sink->bytes;
    pthread_mutex_unlock(&lock);
    return bytes;
}

bool sink_has_failed(struct sink *sink, struct error *error)
{
    pthread_mutex_lock(&lock);
    bool failed = sink->failed;
    if (failed)
        *error = sink->error;
    pthread_mutex_unlock(&lock);
    return failed;
}

void sink_describe(struct sink *sink, struct buffer *out)
{
    struct outlet *outlet = sink->plan.outlet;
    if (outlet && outlet->is_file)
        outlet->name(outlet, out);
    else
        buffer_text(out, outlet ? "a subscriber" : "memory");
}

/* Waits until the outlet is open and, if asked, has taken all that it is due. */
static bool await(struct sink *sink, bool written, struct error *error)
{
    int64_t deadline_ns = now_ns() + FILE_PATIENCE_NS;
    pthread_mutex_lock(&lock);
    uint64_t due = written && (sink->closed || !sink->plan.window_ns) ? sink->parcels_put : 0;
    bool must_end = written && sink->closed;
    bool in_time = true;
    while (in_time && !sink->ended && (!sink->opened || sink->parcels_gone < due || must_end))
        in_time = await_progress(deadline_ns);
    pthread_mutex_unlock(&lock);
    if (in_time)
        return !sink_has_failed(sink, error);
    struct buffer name = {0};
    sink_describe(sink, &name);
    error_set(error, "%s does not take data: its disk or its reader hangs", buffer_string(&name));
    buffer_free(&name);
    return false;
}

bool sink_await_open(struct sink *sink, struct error *error)
{
    return await(sink, false, error);
}

bool sink_await_written(struct sink *sink, struct error *error)
{
    return await(sink, true, error);
}

void sink_await_end(struct sink *sink)
{
    pthread_mutex_lock(&lock);
    while (!sink->ended)
        pthread_cond_wait(&progress, &lock);
    pthread_mutex_unlock(&lock);
}

bool sink_dump(struct sink *sink, int fd)
{
    if (!sink->plan.window_ns)
        return sink->plan.outlet->dump(sink->plan.outlet, fd);
    struct buffer copy = {0};
    size_t closed_bytes = 0;
    pthread_mutex_lock(&lock);
    buffer_room(&copy, sink->bytes);
    for (const struct parcel *parcel = sink->first; parcel; parcel = parcel->next) {
        buffer_append(&copy, parcel->bytes, parcel->size);
        if (parcel->end >= PARCEL_CLOSES)
            closed_bytes = copy.size;
    }
    pthread_mutex_unlock(&lock);
    bool ok = !copy.failed && file_write(fd, copy.bytes, closed_bytes);
    buffer_free(&copy);
    return ok;
}

bool sinks_await_exit(void)
{
    int64_t start_ns = now_ns();
    pthread_mutex_lock(&lock);
    while (running_sockets && await_progress(start_ns + SUBSCRIBER_PATIENCE_NS))
        continue;
    while (running_files && await_progress(start_ns + FILE_PATIENCE_NS))
        continue;
    bool finished = !running_files;
    pthread_mutex_unlock(&lock);
    return finished;
}
