/* An event, as the agent hands it to an encoder and as a reader hands it on.
 * Recordings describe their own event types, so the reading side finds types and fields by name. */
#pragma once

#include <stdint.h>

enum {
    EVENT_MAX_FIELDS = 64,
    STACK_MAX_DEPTH = 65536
};

enum field_kind {
    FIELD_COUNT,    /* number */
    FIELD_DURATION, /* number, in nanoseconds */
    FIELD_BYTES,    /* number */
    FIELD_INTEGER,  /* integer */
    FIELD_BOOLEAN,  /* number, 0 or 1 */
    FIELD_REAL,     /* real */
    FIELD_TEXT,     /* text */
    FIELD_STACK,    /* stack */
    FIELD_KIND_COUNT
};

enum event_flag {
    /* A sample. Field 0 is its stack, and field 1 its weight: the time or bytes it stands for. */
    EVENT_SAMPLED = 1,
    /* Describes the recording, not the application, and is repeated in every segment. */
    EVENT_HEADER = 2,
    /* Defined by the application. Field 0 is its duration, and field 1 its stack. */
    EVENT_CUSTOM = 4,
};

enum {
    SAMPLE_STACK,
    SAMPLE_WEIGHT
};

struct field_type {
    const char *name;
    enum field_kind kind;
};

struct event_type {
    const char *name, *label, *category, *description;
    uint32_t flags;
    uint32_t time_unit_ns; /* a recording may round the times of these events down to this */
    uint32_t field_count;
    const struct field_type *fields;
};

struct stack {
    const uint32_t *frames; /* ids in the catalog, root first */
    uint32_t depth;
};

/* A stack as the agent captures it, before names are known (sigsafe/raw_frame.h). */
struct raw_stack {
    const uint64_t *words; /* leaf first */
    uint32_t count;
};

union value {
    uint64_t number;
    int64_t integer;
    double real;
    const char *text;
    struct stack stack;
    struct raw_stack raw_stack; /* only on its way into a ring */
};

/* The values, and the texts and stacks in them, last only for the call that passes the event. */
struct event {
    const struct event_type *type;
    int64_t time_ns; /* since the epoch; for an event with a duration, its start */
    uint32_t thread; /* id in the catalog, or 0 */
    uint32_t labels; /* id in the catalog, or 0 */
    const union value *values;
};
