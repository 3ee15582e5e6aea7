#include "agent/sink/sink.h"

#include "agent/background.h"
#include "base/file.h"
#include "base/time.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define FILE_PATIENCE_NS (3 * SECOND)
#define SUBSCRIBER_PATIENCE_NS (250 * MILLISECOND)

/* A dump holds the entries that it is writing, so that they outlast their place in the queue. */
struct entry {
    struct entry *next;
    _Atomic unsigned holders;
    struct parcel parcel;
    uint8_t bytes[];
};

struct sink {
    struct sink_plan plan;
    struct entry *first, *last;
    size_t bytes;
    uint64_t parcels_put, parcels_gone;
    unsigned holders;
    bool opened, closed, failed, ended;
    _Atomic bool is_cut_short;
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

static void release_entry(struct entry *entry)
{
    if (--entry->holders == 0)
        free(entry);
}

static void drop_first(struct sink *sink)
{
    struct entry *entry = sink->first;
    sink->first = entry->next;
    sink->bytes -= sizeof *entry + entry->parcel.size;
    sink->parcels_gone++;
    release_entry(entry);
}

/* Called with the lock, which it gives up while it writes. */
static bool deliver(struct sink *sink, struct error *error)
{
    for (;;) {
        pthread_cond_broadcast(&progress);
        while (!sink->closed && (!sink->first || sink->plan.window_ns))
            pthread_cond_wait(&sink->work, &lock);
        const struct entry *entry = sink->first;
        if (!entry)
            return true;
        pthread_mutex_unlock(&lock);
        bool written = sink->plan.outlet->write(sink->plan.outlet, &entry->parcel, error);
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
    while (sink->first)
        drop_first(sink);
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
        const struct entry *end = sink->first;
        for (; end->next && end->parcel.end == PARCEL_CONTINUES; end = end->next)
            count++;
        bool old = end->parcel.to_ns <= sink->last->parcel.to_ns - sink->plan.window_ns;
        if (!end->next || (!old && sink->bytes <= SINK_WINDOW_BYTES))
            return;
        sink->is_cut_short = !old;
        while (count--)
            drop_first(sink);
    }
}

bool sink_put(struct sink *sink, const struct buffer *block, int64_t to_ns, enum parcel_end end)
{
    struct entry *entry = malloc(sizeof *entry + block->size);
    if (!entry)
        return false;
    *entry = (struct entry){.holders = 1, .parcel = {entry->bytes, block->size, to_ns, end}};
    memcpy(entry->bytes, block->bytes, block->size);
    pthread_mutex_lock(&lock);
    *(sink->first ? &sink->last->next : &sink->first) = entry;
    sink->last = entry;
    sink->bytes += sizeof *entry + block->size;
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

bool sink_is_cut_short(const struct sink *sink)
{
    return sink->is_cut_short;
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

bool sink_has_files(const struct sink *sink)
{
    return sink->plan.outlet && sink->plan.outlet->is_file;
}

void sink_describe(struct sink *sink, struct buffer *out)
{
    struct outlet *outlet = sink->plan.outlet;
    if (sink_has_files(sink))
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

static bool dump_window(struct sink *sink, int fd)
{
    size_t count = 0;
    size_t closed_count = 0;
    pthread_mutex_lock(&lock);
    struct entry **held = calloc(sink->parcels_put - sink->parcels_gone + 1, sizeof(void *));
    for (struct entry *entry = sink->first; held && entry; entry = entry->next) {
        entry->holders++;
        held[count++] = entry;
        if (entry->parcel.end >= PARCEL_CLOSES)
            closed_count = count;
    }
    pthread_mutex_unlock(&lock);
    bool ok = held;
    for (size_t i = 0; i < count; i++) {
        ok = ok && (i >= closed_count || file_write(fd, held[i]->bytes, held[i]->parcel.size));
        release_entry(held[i]);
    }
    free((void *)held);
    return ok;
}

bool sink_dump(struct sink *sink, int fd)
{
    return sink->plan.window_ns ? dump_window(sink, fd)
                                : sink->plan.outlet->dump(sink->plan.outlet, fd);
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
