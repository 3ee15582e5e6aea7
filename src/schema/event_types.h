/* The events that the agent knows. A new one is an entry here and a source that emits it. */
#pragma once

#include "schema/event.h"

#include <stddef.h>

enum event_id {
    EVENT_PROCESS,
    EVENT_SETTING,
    EVENT_COUNTER,
    EVENT_NOTICE,
    EVENT_CPU,
    EVENT_CALLS,
    EVENT_CALL,
    EVENT_CALL_SPAN,
    EVENT_TRACED,
    EVENT_GC,
    EVENT_JVM,
    EVENT_THREAD_START,
    EVENT_THREAD_END,
    EVENT_ALLOC,
    EVENT_LIVE,
    EVENT_CENSUS,
    EVENT_WALL,
    EVENT_LOCK,
    EVENT_WAIT,
    EVENT_LOCK_HOLDER,
    EVENT_PHYSICAL_MEMORY,
    EVENT_CPU_LOAD,
    EVENT_HEAP,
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
enum {
    CALLS_PATH,
    CALLS_METHOD,
    CALLS_THREW,
    CALLS_COUNT,
    CALLS_TOTAL,
    CALLS_SELF,
    CALLS_MAX,
    CALLS_HISTOGRAM,
    CALLS_FIELDS,
    CALLS_MAX_DEPTH = 80 /* of a path; jq reads no deeper tree */
};
enum {
    CALL_DURATION,
    CALL_STACK,
    CALL_METHOD,
    CALL_THREW,
    CALL_AMONG_SLOWEST,
    CALL_FIELDS
};
enum {
    CALL_SPAN_DURATION,
    CALL_SPAN_METHOD,
    CALL_SPAN_FIELDS,
    CALL_SPAN_LEAST_NS = 1000000
};
enum {
    TRACED_PATTERN,
    TRACED_METHOD,
    TRACED_STATE,
    TRACED_DETAIL,
    TRACED_MATCHED_COUNT,
    TRACED_FOLLOWED_COUNT,
    TRACED_FIELDS
};
#define TRACED_MATCHED "matched"
#define TRACED_FOLLOWED "followed"
#define TRACED_LEFT_ALONE "left alone"
#define TRACED_DROPPED "dropped"
#define TRACED_NO_MATCH "no match" /* of a pattern; the detail suggests near names */
enum {
    GC_DURATION,
    GC_HEAP_USED,
    GC_CAUSE,
    GC_FIELDS
};
enum {
    JVM_HEAP_USED,
    JVM_HEAP_COMMITTED,
    JVM_HEAP_MAX,
    JVM_CLASSES,
    JVM_THREADS,
    JVM_CLASSES_LOADED,
    JVM_CLASSES_UNLOADED,
    JVM_THREADS_STARTED,
    JVM_THREADS_ENDED,
    JVM_FIELDS,
    JVM_FIRST_GROWTH = JVM_CLASSES_LOADED /* these count since the last such event */
};
enum {
    ALLOC_COUNT = SAMPLE_WEIGHT + 1,
    ALLOC_CLASS,
    LIVE_AGE, /* a live event has the fields of an alloc event, and this */
    LIVE_FIELDS
};
enum {
    CENSUS_BYTES,
    CENSUS_COUNT,
    CENSUS_FIELDS
};
enum {
    WALL_STATE = SAMPLE_WEIGHT + 1,
    WALL_FIELDS
};
enum {
    LOCK_COUNT = SAMPLE_WEIGHT + 1,
    LOCK_CLASS,
    LOCK_OWNER, /* a wait event has the fields before this one */
    LOCK_OWNER_STACK,
    LOCK_ID,
    LOCK_FIELDS
};
enum {
    HOLDER_STACK,
    HOLDER_LOCK_ID,
    HOLDER_RELEASES,
    HOLDER_FIELDS
};

extern const struct event_type event_types[EVENT_ID_COUNT];

/* The position of the named field, or -1. */
int event_field(const struct event_type *type, const char *name);

enum {
    LOSS_NAME_BYTES = 64
};
/* Names the counter of an event's losses. EVENT_ID_COUNT stands for all custom events. */
const char *event_loss_name(size_t id, char name[LOSS_NAME_BYTES]);
