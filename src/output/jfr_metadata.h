/* The types that an exported JFR file declares. */
#pragma once

#include "base/buffer.h"
#include "schema/event.h"

enum jfr_type_id {
    TYPE_BOOLEAN = 2, /* 0 and 1 are taken by the metadata and the checkpoint */
    TYPE_INT,
    TYPE_LONG,
    TYPE_DOUBLE,
    TYPE_STRING,
    TYPE_LABEL,
    TYPE_DESCRIPTION,
    TYPE_CATEGORY,
    TYPE_CONTENT_TYPE,
    TYPE_TIMESTAMP,
    TYPE_TIMESPAN,
    TYPE_DATA_AMOUNT,
    TYPE_SYMBOL,
    TYPE_FRAME_TYPE,
    TYPE_THREAD_STATE,
    TYPE_GC_WHEN,
    TYPE_THREAD,
    TYPE_CLASS_LOADER,
    TYPE_PACKAGE,
    TYPE_CLASS,
    TYPE_METHOD,
    TYPE_STACK_FRAME,
    TYPE_STACK_TRACE,
    TYPE_EXECUTION_SAMPLE,
    TYPE_NATIVE_SAMPLE,
    TYPE_WALL_SAMPLE,
    TYPE_ALLOCATION_SAMPLE,
    TYPE_MONITOR_ENTER,
    TYPE_THREAD_PARK,
    TYPE_GARBAGE_COLLECTION,
    TYPE_YOUNG_COLLECTION,
    TYPE_OLD_COLLECTION,
    TYPE_GC_PAUSE,
    TYPE_HEAP_SUMMARY,
    TYPE_JVM_INFORMATION,
    TYPE_ACTIVE_SETTING,
    TYPE_FIRST_OWN /* and up: events that JFR has no type for */
};

/* One of those has startTime, duration, eventThread and stackTrace, then its other fields, then
 * its labels. These give the fields that serve as duration and as stackTrace, or -1. */
int jfr_duration_field(const struct event_type *type);
int jfr_stack_field(const struct event_type *type);

/* Appends the metadata event. */
void jfr_put_metadata(struct buffer *out, const struct event_type *const *own_types, size_t count);
