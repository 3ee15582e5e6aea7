/* The state of importing one chunk's events, and what is done with each kind of them. */
#pragma once

#include "reader/jfr/events.h"

enum mapping {
    UNMAPPED,
    SETTING,
    JVM,
    PROCESSORS,
    HEAP_SUMMARY,
    CPU_TIME_SAMPLE,
    EXECUTION_SAMPLE,
    WALL_SAMPLE,
    NATIVE_SAMPLE,
    SAMPLES_LOST,
    ALLOCATION_SAMPLE,
    TLAB_ALLOCATION,
    LIVE_OBJECT,
    MONITOR_ENTER,
    PARK,
    COLLECTION,
    GC_PAUSE,
    MAPPING_COUNT
};

struct import {
    struct jfr_constants constants;
    struct jfr_chunk *chunk;
    struct jfr_survey *survey;
    struct jfr_clock clock;
    bool present[MAPPING_COUNT];
    uint64_t least_cpu_time_ns;
    struct map heap_kib_after; /* by a collection's id; one more, so that it is never 0 */
    struct map cause_numbers;  /* by a collection's id, from 1 */
    ARRAY(const char *) causes;
    uint64_t collection_start_ticks;
};

uint64_t import_span_ns(const struct import *import, uint64_t ticks);
uint64_t import_period_or_assumed(uint64_t period_ns);
/* Passes on an event at the record's time; for a sample, with its thread and its stack. */
void import_emit(struct import *import, const struct jfr_record *record,
                 const struct event_type *type, union value *values);

typedef void record_handler(struct import *import, const struct jfr_record *record);

/* samples.c */
record_handler import_wall_sample, import_execution_sample, import_cpu_time_sample,
    import_native_sample, import_samples_lost, import_allocation_sample, import_tlab_allocation,
    import_live_object, import_monitor_enter, import_park;
/* collections.c */
record_handler survey_heap, survey_cause, import_gc_pause, import_heap_summary;
