#include "agent/api/custom_records.h"

#include "agent/api/batches.h"
#include "agent/api/custom.h"
#include "agent/api/labels.h"
#include "agent/source/emit.h"
#include "agent/writer/deliver.h"
#include "base/varint.h"

#include <string.h>

struct unpacked {
    const struct event_type *type;
    struct origin origin;
    const char *labels;
    size_t label_bytes;
    union value values[EVENT_MAX_FIELDS];
};

static const char *take_text(struct cursor *in)
{
    return (const char *)cursor_take(in, strnlen((const char *)in->at, cursor_left(in)) + 1);
}

static void take_bytes(struct cursor *in, void *value, size_t size)
{
    const uint8_t *bytes = cursor_take(in, size);
    if (bytes)
        memcpy(value, bytes, size);
}

/* Java has written these bytes, so no size in them is trusted. */
static bool unpack(struct cursor *records, uint32_t tid, struct unpacked *event)
{
    struct custom_record record = {0};
    take_bytes(records, &record, sizeof record);
    const uint8_t *rest = cursor_take(records, record.size - sizeof record);
    const struct event_type *type = event->type = custom_type_at(record.index);
    if (!rest || !type)
        return false;
    struct cursor in = cursor_over(rest, record.size - sizeof record);
    event->origin =
        (struct origin){.time_ns = record.start_ns, .tid = tid, .virtual_id = record.virtual_id};
    event->values[CUSTOM_DURATION].number = (uint64_t)record.duration_ns;
    event->values[CUSTOM_STACK] = (union value){.raw_stack = {0}};
    for (uint32_t i = CUSTOM_FIRST_FIELD; i < type->field_count; i++) {
        if (type->fields[i].kind == FIELD_TEXT)
            event->values[i].text = take_text(&in);
        else
            take_bytes(&in, &event->values[i].number, sizeof(uint64_t));
    }
    if (record.virtual_id)
        event->origin.virtual_name = take_text(&in);
    event->labels = (const char *)in.at;
    event->label_bytes = cursor_left(&in);
    return !in.failed && event->label_bytes <= LABELS_COPY_BYTES;
}

/* A virtual thread cannot tell its carrier's batch, and may change carriers while it writes. */
static bool add_to_batch(const uint8_t *bytes, struct custom_record record)
{
    uint8_t *at = batches_reserve(record.size + LABELS_COPY_BYTES);
    if (!at)
        return false;
    memcpy(at, bytes, record.size);
    if (capture_state.has_labels) {
        record.size += labels_copy(record.virtual_id, 0, (char *)at + record.size);
        memcpy(at, &record.size, sizeof record.size);
    }
    batches_publish(at + record.size);
    return true;
}

void custom_record_commit(const uint8_t *bytes)
{
    struct custom_record record;
    memcpy(&record, bytes, sizeof record);
    bool wants_stack = custom_demands[record.index].stack;
    if (record.virtual_id && !wants_stack && add_to_batch(bytes, record))
        return;
    struct unpacked event;
    struct cursor in = cursor_over(bytes, record.size);
    if (!unpack(&in, capture_own_tid(), &event))
        return;
    if (wants_stack)
        emit_with_stack(event.type, event.origin, event.values, 1);
    else
        emit_values(event.type, event.origin, event.values);
}

static void deliver_batch(uint32_t tid, const uint8_t *records, size_t size)
{
    struct unpacked event;
    for (struct cursor in = cursor_over(records, size); cursor_left(&in);) {
        if (!unpack(&in, tid, &event)) {
            capture_count_lost(NULL);
            return;
        }
        deliver(
            &(struct event){.type = event.type,
                            .time_ns = deliver_time_ns(event.origin.time_ns),
                            .thread = deliver_identify(&event.origin),
                            .labels = labels_in_catalog(event.labels, (uint32_t)event.label_bytes),
                            .values = event.values});
    }
}

void custom_records_drain(void)
{
    batches_drain(deliver_batch);
}

static void ignore_batch(uint32_t tid, const uint8_t *records, size_t size)
{
    (void)tid, (void)records, (void)size;
}

void custom_records_discard(void)
{
    batches_drain(ignore_batch);
}
