#include "agent/writer/deliver.h"

#include "agent/api/labels.h"
#include "agent/api/snapshot.h"
#include "agent/jvm/peek.h"
#include "agent/native/native.h"
#include "agent/resolve/resolve.h"
#include "agent/resolve/unloading.h"
#include "agent/threads/threads.h"
#include "agent/virtual/virtual.h"
#include "base/mutf8.h"
#include "base/time.h"

#include <string.h>

enum {
    MAX_TABLE_BYTES = 14 << 20
};

static const struct engine_consumer *consumer;
static struct catalog catalog;
static uint32_t generation = 1;
static int64_t epoch_offset_ns;
static struct buffer copies[EVENT_MAX_FIELDS]; /* of an event's texts and stacks */

void deliver_init(const struct engine_consumer *events_consumer)
{
    consumer = events_consumer;
    epoch_offset_ns = clock_ns(CLOCK_REALTIME) - now_ns();
}

int64_t deliver_time_ns(int64_t monotonic_ns)
{
    return monotonic_ns + epoch_offset_ns;
}

struct catalog *engine_catalog(void)
{
    return &catalog;
}

int64_t engine_now_ns(void)
{
    return deliver_time_ns(now_ns());
}

void deliver(const struct event *event)
{
    snapshot_count(event);
    consumer->event(event);
}

void deliver_now(enum event_id id, const union value *values)
{
    deliver(
        &(struct event){.type = &event_types[id], .time_ns = engine_now_ns(), .values = values});
}

/* The next stack to be resolved may take the place of this one. */
static struct stack copy_stack(struct stack stack, struct buffer *copy)
{
    copy->size = 0;
    buffer_append(copy, stack.frames, stack.depth * sizeof *stack.frames);
    return (struct stack){(const uint32_t *)copy->bytes,
                          (uint32_t)(copy->size / sizeof *stack.frames)};
}

uint32_t deliver_identify(const struct origin *origin)
{
    return origin->virtual_id ? virtual_thread_in_catalog(origin->virtual_id, origin->virtual_name)
                              : threads_identify(origin->tid, origin->time_ns);
}

static bool is_taken(const struct event *event, uint32_t gc_count)
{
    for (const struct source *const *source = sources; *source; source++)
        if ((*source)->takes && (*source)->takes(event, gc_count))
            return true;
    return false;
}

void deliver_raw(const struct record *record, union value *values)
{
    const struct event_type *type = record->type;
    union value *last_stack = NULL;
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].kind != FIELD_STACK)
            continue;
        if (last_stack)
            last_stack->stack = copy_stack(last_stack->stack, &copies[last_stack - values]);
        last_stack = &values[i];
        values[i].stack = resolve_stack(&catalog, values[i].raw_stack, record->origin.tid + 61 * i,
                                        record->gc_count, capture_state.depth);
    }
    struct event event = {.type = type,
                          .time_ns = deliver_time_ns(record->origin.time_ns),
                          .thread = deliver_identify(&record->origin),
                          .labels =
                              labels_in_catalog((const char *)(record + 1), record->label_bytes),
                          .values = values};
    if (type == &event_types[EVENT_CPU] || !is_taken(&event, record->gc_count))
        deliver(&event);
}

static void deliver_record(void *is_first, const void *bytes)
{
    /* The drain takes no record younger than its first, so none is younger than these reads. */
    if (*(bool *)is_first) {
        *(bool *)is_first = false;
        peek_forget();
        unloading_check();
    }
    const struct record *record = bytes;
    const uint64_t *word = (const uint64_t *)(record + 1) + (record->label_bytes + 7) / 8;
    union value values[EVENT_MAX_FIELDS];
    for (uint32_t i = 0; i < record->type->field_count; i++) {
        uint64_t number = values[i].number = *word++;
        if (record->type->fields[i].kind == FIELD_STACK) {
            values[i].raw_stack = (struct raw_stack){word, (uint32_t)(number / sizeof *word)};
        } else if (record->type->fields[i].kind == FIELD_TEXT) {
            copies[i].size = 0;
            mutf8_append(&copies[i], word, number);
            values[i].text = buffer_string(&copies[i]);
        } else {
            continue;
        }
        word += (number + sizeof *word - 1) / sizeof *word;
    }
    deliver_raw(record, values);
}

void deliver_rings(void)
{
    unloading_before_drain(now_ns());
    if (native_refresh())
        resolve_forget();
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        for (uint32_t cpu = 0; cpu < capture_state.cpu_count; cpu++) {
            bool is_first = true;
            ring_drain(&capture_state.rings[cpu * LANE_COUNT + lane], deliver_record, &is_first);
        }
    }
    unloading_after_drain();
}

int64_t deliver_round(void)
{
    return consumer->round(engine_now_ns());
}

static void empty_catalog(void)
{
    consumer->catalog_ends();
    resolve_forget();
    struct catalog old = catalog;
    catalog = (struct catalog){0};
    generation++;
    for (const struct source *const *source = sources; *source; source++)
        if ((*source)->catalog_ends)
            (*source)->catalog_ends(&old);
    catalog_free(&old);
}

void deliver_bound_memory(void)
{
    if (catalog_bytes(&catalog) + resolve_bytes() > MAX_TABLE_BYTES)
        empty_catalog();
}

void deliver_stop(void)
{
    empty_catalog();
    for (size_t i = 0; i < EVENT_MAX_FIELDS; i++)
        buffer_free(&copies[i]);
}

uint32_t deliver_catalog_generation(void)
{
    return generation;
}
