/* The events that the agent knows. A new one is an entry here and a source that emits it. */
#pragma once

#include "schema/event.h"

enum event_id {
    EVENT_PROCESS,
    EVENT_SETTING,
    EVENT_COUNTER,
    EVENT_NOTICE,
    EVENT_CPU,
    EVENT_ID_COUNT
};

/* Where each field stands among an event's values. */
enum {
    PROCESS_PID,
    PROCESS_HOST,
    PROCESS_MAIN,
    PROCESS_JVM,
    PROCESS_JAVA_VERSION,
    PROCESS_CPUS,
    PROCESS_FIELDS
};
enum {
    SETTING_NAME,
    SETTING_VALUE,
    SETTING_FIELDS
};
enum {
    COUNTER_NAME,
    COUNTER_ADDED,
    COUNTER_FIELDS
};
enum {
    NOTICE_MESSAGE,
    NOTICE_FIELDS
};

extern const struct event_type event_types[EVENT_ID_COUNT];

/* The position of the named field, or -1. */
int event_field(const struct event_type *type, const char *name);
