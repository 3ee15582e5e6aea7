#include "sigsafe/capture.h"

#include "sigsafe/futex.h"
#include "sigsafe/labels.h"
#include "sigsafe/virtual_thread.h"

#include <sched.h>
#include <string.h>

enum {
    LINE_BYTES = 64,
    AHEAD_BYTES = 512,
    CPU_ONLY_CAPTURES = 24,    /* so that threads preempted in other events cannot take them all */
    BACKLOG_BYTES = 256 * 1024 /* in one ring: worth waking the writer for */
};

struct capture_state capture_state;

static _Thread_local uint32_t own_tid __attribute__((tls_model("initial-exec")));

uint32_t capture_own_tid(void)
{
    if (!own_tid)
        own_tid = (uint32_t)syscall(SYS_gettid);
    return own_tid;
}

struct origin capture_origin(void)
{
    return (struct origin){.time_ns = now_ns(), .tid = capture_own_tid()};
}

void capture_count_lost(const struct event_type *type)
{
    size_t id = ((uintptr_t)type - (uintptr_t)event_types) / sizeof *type;
    atomic_fetch_add(&capture_state.lost[id < EVENT_ID_COUNT ? id : EVENT_ID_COUNT], 1);
}

void capture_call_writer(void)
{
    if (!atomic_load(&capture_state.writer_called) &&
        !atomic_exchange(&capture_state.writer_called, 1))
        futex_wake(&capture_state.writer_called);
}

static struct ring *ring_of(const struct capture *capture, const struct event_type *type)
{
    enum lane lane = type == &event_types[EVENT_CPU] ? LANE_CPU : LANE_OTHER;
    return &capture_state.rings[capture->cpu * LANE_COUNT + lane];
}

struct capture *capture_begin(const struct event_type *type)
{
    if (!atomic_load_explicit(&capture_state.open, memory_order_acquire))
        return NULL;
    uint32_t cpu = (uint32_t)sched_getcpu() % capture_state.cpu_count;
    uint32_t count =
        capture_state.capture_count - (type == &event_types[EVENT_CPU] ? 0 : CPU_ONLY_CAPTURES);
    for (uint32_t i = 0; i < count; i++) {
        struct capture *capture = &capture_state.captures[(cpu + i) % count];
        if (atomic_exchange(&capture->taken, true))
            continue;
        /* Pairs with rings_close(): either it sees the capture taken, or we see it closed. */
        if (!atomic_load(&capture_state.open)) {
            capture_end(capture);
            return NULL;
        }
        capture->cpu = cpu;
        /* The writer zeroed these last, on another CPU. They arrive during the walk, or, when
         * events come thick and fast, in time for a later one. */
        const uint8_t *next = ring_next(ring_of(capture, type));
        __builtin_prefetch(next, 1);
        for (size_t at = AHEAD_BYTES; at < AHEAD_BYTES + 3 * LINE_BYTES; at += LINE_BYTES)
            __builtin_prefetch(next + at, 1);
        __builtin_prefetch(capture->words, 1);
        return capture;
    }
    capture_count_lost(type);
    return NULL;
}

void capture_end(struct capture *capture)
{
    atomic_store_explicit(&capture->taken, false, memory_order_release);
}

/* The bytes that follow a field's word. */
static size_t tail_of(enum field_kind kind, const union value *value, const void **bytes)
{
    if (kind == FIELD_STACK) {
        *bytes = value->raw_stack.words;
        return value->raw_stack.count * sizeof(uint64_t);
    }
    *bytes = value->text;
    return kind == FIELD_TEXT ? strlen(value->text) : 0;
}

static size_t words_for(size_t size)
{
    return (size + 7) / 8;
}

static uint32_t copy_labels(const struct origin *origin, char *labels)
{
    if (origin->tid != own_tid)
        return origin->waiting_id ? labels_copy(origin->waiting_id, origin->tid, labels) : 0;
    return labels_copy(origin->virtual_id ? origin->virtual_id : labels_own_java_id(), own_tid,
                       labels);
}

bool capture_emit(struct capture *capture, const struct event_type *type, struct origin origin,
                  const union value *values)
{
    char *name = (char *)(capture->words + CAPTURE_WORDS) - VIRTUAL_NAME_BYTES;
    char *labels = name - LABELS_COPY_BYTES;
    if (virtual_layout.known && !origin.virtual_id && origin.tid == own_tid) {
        origin.virtual_id = virtual_identify(own_java_thread(), name);
        origin.virtual_name = name;
    }
    uint32_t label_bytes = capture_state.has_labels ? copy_labels(&origin, labels) : 0;
    const void *bytes;
    size_t name_size = origin.virtual_id ? strlen(origin.virtual_name) + 1 : 0;
    size_t size = sizeof(struct record) + 8 * (words_for(label_bytes) + words_for(name_size));
    for (uint32_t i = 0; i < type->field_count; i++)
        size += 8 + 8 * words_for(tail_of(type->fields[i].kind, &values[i], &bytes));

    struct ring *ring = ring_of(capture, type);
    struct record *record = size <= UINT32_MAX ? ring_reserve(ring, (uint32_t)size) : NULL;
    if (!record) {
        capture_count_lost(type);
        return false;
    }
    *record = (struct record){type, origin, atomic_load(&capture_state.gc_count), label_bytes};
    if (label_bytes)
        memcpy(record + 1, labels, label_bytes);
    uint64_t *word = (uint64_t *)(record + 1) + words_for(label_bytes);
    for (uint32_t i = 0; i < type->field_count; i++) {
        enum field_kind kind = type->fields[i].kind;
        size_t tail = tail_of(kind, &values[i], &bytes);
        *word++ = kind == FIELD_STACK || kind == FIELD_TEXT ? tail : values[i].number;
        if (tail)
            memcpy(word, bytes, tail);
        word += words_for(tail);
    }
    if (name_size)
        record->origin.virtual_name = memcpy(word, origin.virtual_name, name_size);
    ring_commit(record, (uint32_t)size);
    if (ring_used(ring) >= BACKLOG_BYTES)
        capture_call_writer();
    return true;
}
