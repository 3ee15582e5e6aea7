#include "live/reading.h"

#include "schema/event_types.h"

#include <string.h>

const struct reading_type reading_types[READING_COUNT] = {
    [READING_HEAP_USED] = {"jvm", "heap_used", "heap_used_bytes", "The heap in use"},
    [READING_HEAP_COMMITTED] = {"jvm", "heap_committed", "heap_committed_bytes", "The heap's size"},
    [READING_HEAP_MAX] = {"jvm", "heap_max", "heap_max_bytes", "The size that the heap may reach"},
    [READING_MEMORY_USED] = {"physical_memory", "used", "physical_memory_used_bytes",
                             "The memory in use in the JVM's container, or else its machine"},
    [READING_MEMORY_TOTAL] = {"physical_memory", "total", "physical_memory_limit_bytes",
                              "The memory of the JVM's container, or else its machine"},
    [READING_CLASSES] = {"jvm", "classes", "classes", "Loaded classes"},
    [READING_THREADS] = {"jvm", "threads", "threads", "Live Java platform threads"},
};

bool event_is(const struct event *event, const char *name)
{
    return strcmp(event->type->name, name) == 0;
}

bool event_amount(const struct event *event, const char *field, uint64_t *amount)
{
    int at = event_field(event->type, field);
    enum field_kind kind = at < 0 ? FIELD_TEXT : event->type->fields[at].kind;
    if (kind != FIELD_COUNT && kind != FIELD_DURATION && kind != FIELD_BYTES)
        return false;
    *amount = event->values[at].number;
    return true;
}

void readings_take(struct readings *readings, const struct event *event)
{
    for (int id = 0; id < READING_COUNT && !(event->type->flags & EVENT_SAMPLED); id++)
        if (event_is(event, reading_types[id].event))
            readings->known[id] |=
                event_amount(event, reading_types[id].field, &readings->values[id]);
}
