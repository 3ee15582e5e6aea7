/* The latest of the JVM's periodic readings: heap, memory, classes and threads. */
#pragma once

#include "schema/event.h"

#include <stdbool.h>

enum reading_id {
    READING_HEAP_USED,
    READING_HEAP_COMMITTED,
    READING_HEAP_MAX,
    READING_MEMORY_USED,
    READING_MEMORY_TOTAL,
    READING_CLASSES,
    READING_THREADS,
    READING_COUNT
};

struct reading_type {
    const char *event, *field;
    const char *metric, *help;
};

extern const struct reading_type reading_types[READING_COUNT];

struct readings {
    uint64_t values[READING_COUNT];
    bool known[READING_COUNT];
};

/* Ignores events that hold no reading. */
void readings_take(struct readings *readings, const struct event *event);

/* Whether it is the agent's own event of that name. */
bool event_is(const struct event *event, const char *name);
/* A field that holds an amount; false when the event has none of that name. */
bool event_amount(const struct event *event, const char *field, uint64_t *amount);
