#include "reader/jfr/events.h"

#include "base/time.h"
#include "schema/event_types.h"
#include "schema/jfr_layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Flight Recorder's own default, for a file that does not hold its settings. */
#define ASSUMED_PERIOD_NS (20 * MILLISECOND)

#define TYPE(variable, name, label, description, flags, ...)                                       \
    static const struct field_type variable##_fields[] = {__VA_ARGS__};                            \
    static const struct event_type variable = {name,                                               \
                                               label,                                              \
                                               "Profile",                                          \
                                               description,                                        \
                                               flags,                                              \
                                               1,                                                  \
                                               COUNT_OF(variable##_fields),                        \
                                               variable##_fields}
#define SAMPLE_TYPE(variable, name, label, description, ...)                                       \
    TYPE(variable, name, label, description, EVENT_SAMPLED, {"stack", FIELD_STACK}, __VA_ARGS__)

SAMPLE_TYPE(counted_type, "cpu", "Samples", "A stack at which a counted event occurred",
            {"samples", FIELD_COUNT});
SAMPLE_TYPE(wall_type, "wall", "Wall clock", "A thread's stack, and the time it stands for",
            {"wall_ns", FIELD_DURATION}, {"state", FIELD_TEXT});
SAMPLE_TYPE(native_type, "native", "In native code",
            "A thread that runs or waits in a native method", {"wall_ns", FIELD_DURATION});
SAMPLE_TYPE(alloc_type, "alloc", "Allocations", "An allocation, and the bytes it stands for",
            {"bytes", FIELD_BYTES}, {"count", FIELD_COUNT}, {"class", FIELD_TEXT});
SAMPLE_TYPE(live_type, "live", "Live objects", "A sampled object that is still reachable",
            {"bytes", FIELD_BYTES}, {"count", FIELD_COUNT}, {"class", FIELD_TEXT},
            {"age_ns", FIELD_DURATION});
SAMPLE_TYPE(lock_type, "lock", "Locks", "A wait for a lock", {"wait_ns", FIELD_DURATION},
            {"class", FIELD_TEXT}, {"owner", FIELD_TEXT});
TYPE(gc_type, "gc", "GC pause", "A pause for garbage collection", 0,
     {"duration_ns", FIELD_DURATION}, {"heap_used", FIELD_BYTES});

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
    struct map heap_kib_after; /* by the id of a collection; one more, so that it is never 0 */
    uint64_t collection_start_ticks;
};

static uint64_t duration_ns(const struct import *import, uint64_t ticks)
{
    double ns = (double)ticks * import->clock.tick_ns;
    return ns < 0x1p62 ? (uint64_t)(ns + 0.5) : 0;
}

static int64_t time_ns(const struct import *import, uint64_t ticks)
{
    uint64_t start_ticks = import->clock.start_ticks, start_ns = (uint64_t)import->clock.start_ns;
    return (int64_t)((int64_t)(ticks - start_ticks) >= 0
                         ? start_ns + duration_ns(import, ticks - start_ticks)
                         : start_ns - duration_ns(import, start_ticks - ticks));
}

static void emit_header(struct import *import, enum event_id id, const union value *values)
{
    source_emit(import->chunk->source,
                (struct event){&event_types[id], import->clock.start_ns, .values = values});
}

static void emit_setting(struct import *import, const char *name, const char *value)
{
    emit_header(import, EVENT_SETTING, (union value[]){{.text = name}, {.text = value}});
}

static void emit_period(struct import *import, const char *name, uint64_t period_ns)
{
    char value[24];
    snprintf(value, sizeof value, "%" PRIu64, period_ns);
    emit_setting(import, name, value);
}

static void emit(struct import *import, const struct jfr_record *record,
                 const struct event_type *type, union value *values)
{
    struct event event = {type, time_ns(import, record->values[JFR_startTime]), .values = values};
    if (type->flags & EVENT_SAMPLED) {
        bool sampled = record->type->named[JFR_sampledThread];
        event.thread =
            jfr_thread(&import->constants, record, sampled ? JFR_sampledThread : JFR_eventThread);
        values[SAMPLE_STACK].stack = jfr_stack(&import->constants, record);
    }
    if (!import->chunk->damaged && !import->chunk->source->failed)
        source_emit(import->chunk->source, event);
}

static void emit_cpu(struct import *import, const struct jfr_record *record, uint64_t cpu_ns)
{
    emit(import, record, &event_types[EVENT_CPU], (union value[]){{0}, {.number = cpu_ns}});
}

static void wall_sample(struct import *import, const struct jfr_record *record)
{
    uint64_t samples = record->type->named[JFR_samples] ? record->values[JFR_samples] : 1;
    char *state = jfr_text(import->chunk, record, JFR_state);
    if (strncmp(state, "STATE_", strlen("STATE_")) == 0)
        state += strlen("STATE_");
    for (char *at = state; *at; at++)
        *at = *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at;
    emit(import, record, &wall_type,
         (union value[]){
             {0},
             {.number = samples * jfr_wall_period_ns(import->survey)},
             {.text = strcmp(state, "runnable") ? jfr_keep(import->chunk, state) : "running"}});
}

static uint64_t or_assumed(uint64_t period_ns)
{
    return period_ns ? period_ns : ASSUMED_PERIOD_NS;
}

/* Without batching, async-profiler writes wall samples as execution samples that have a state. */
static void execution_sample(struct import *import, const struct jfr_record *record)
{
    const struct jfr_survey *survey = import->survey;
    if (jfr_is_wall_only(survey) ||
        (survey->has_wall && survey->engine &&
         strcmp(jfr_text(import->chunk, record, JFR_state), "STATE_DEFAULT") != 0))
        wall_sample(import, record);
    else if (jfr_counts_occurrences(survey))
        emit(import, record, &counted_type, (union value[]){{0}, {.number = 1}});
    else if (!import->present[CPU_TIME_SAMPLE])
        emit_cpu(import, record, or_assumed(jfr_cpu_period_ns(survey)));
}

static void cpu_time_sample(struct import *import, const struct jfr_record *record)
{
    emit_cpu(import, record, duration_ns(import, record->values[JFR_samplingPeriod]));
}

static void native_sample(struct import *import, const struct jfr_record *record)
{
    emit(import, record, &native_type,
         (union value[]){{0}, {.number = or_assumed(import->survey->native_period_ns)}});
}

static void samples_lost(struct import *import, const struct jfr_record *record)
{
    emit(import, record, &event_types[EVENT_COUNTER],
         (union value[]){{.text = "cpu.lost"},
                         {.number = (uint32_t)record->values[JFR_lostSamples]}});
}

static union value class_value(struct import *import, const struct jfr_record *record,
                               enum jfr_field_name name)
{
    return (union value){.text = jfr_class(&import->constants, record, name)};
}

/* Such a sample does not say how large its object was, so the count of objects is unknown. */
static void allocation_sample(struct import *import, const struct jfr_record *record)
{
    if (!import->present[TLAB_ALLOCATION])
        emit(import, record, &alloc_type,
             (union value[]){{0},
                             {.number = record->values[JFR_weight]},
                             {.number = 0},
                             class_value(import, record, JFR_objectClass)});
}

static void tlab_allocation(struct import *import, const struct jfr_record *record)
{
    uint64_t size = record->values[JFR_allocationSize];
    uint64_t bytes = record->values[JFR_tlabSize] > size ? record->values[JFR_tlabSize] : size;
    emit(import, record, &alloc_type,
         (union value[]){{0},
                         {.number = bytes},
                         {.number = size ? bytes / size : 0},
                         class_value(import, record, JFR_objectClass)});
}

static void live_object(struct import *import, const struct jfr_record *record)
{
    uint64_t age_ticks = record->values[JFR_startTime] - record->values[JFR_allocationTime];
    emit(import, record, &live_type,
         (union value[]){{0},
                         {.number = record->values[JFR_allocationSize]},
                         {.number = 1},
                         class_value(import, record, JFR_objectClass),
                         {.number = duration_ns(import, age_ticks)}});
}

static void emit_lock(struct import *import, const struct jfr_record *record, union value class)
{
    uint32_t owner = jfr_thread(&import->constants, record, JFR_previousOwner);
    emit(import, record, &lock_type,
         (union value[]){
             {0},
             {.number = duration_ns(import, record->values[JFR_duration])},
             class,
             {.text = owner ? catalog_thread(import->chunk->source->catalog, owner)->name : ""}});
}

static void monitor_enter(struct import *import, const struct jfr_record *record)
{
    emit_lock(import, record, class_value(import, record, JFR_monitorClass));
}

/* Parking on a condition, a queue or a future is waiting for work, not for a lock. */
static void park(struct import *import, const struct jfr_record *record)
{
    union value class = class_value(import, record, JFR_parkedClass);
    if (jfr_is_concurrent_lock(class.text))
        emit_lock(import, record, class);
}

static void gc_pause(struct import *import, const struct jfr_record *record)
{
    uint64_t kib = map_get(&import->heap_kib_after, record->values[JFR_gcId]);
    emit(import, record, &gc_type,
         (union value[]){{.number = duration_ns(import, record->values[JFR_duration])},
                         {.number = kib ? (kib - 1) * 1024 : 0}});
}

static bool is_after_collection(struct import *import, const struct jfr_record *summary)
{
    return strcmp(jfr_text(import->chunk, summary, JFR_when), "After GC") == 0;
}

/* async-profiler has no event for a pause, but writes a summary at either end of one. */
static void heap_summary(struct import *import, const struct jfr_record *record)
{
    if (!import->survey->engine || import->present[GC_PAUSE])
        return;
    uint64_t start_ticks = import->collection_start_ticks, ticks = record->values[JFR_startTime];
    bool after = is_after_collection(import, record);
    import->collection_start_ticks = after ? 0 : ticks;
    if (!after || !start_ticks)
        return;
    struct jfr_record pause = *record;
    pause.values[JFR_startTime] = start_ticks;
    pause.values[JFR_duration] = ticks - start_ticks;
    gc_pause(import, &pause);
}

static void survey_heap(struct import *import, const struct jfr_record *record)
{
    uint32_t kib = (uint32_t)(record->values[JFR_heapUsed] / 1024 % UINT32_MAX);
    if (is_after_collection(import, record))
        source_allocated(import->chunk->source,
                         map_put(&import->heap_kib_after, record->values[JFR_gcId], kib + 1));
}

static void survey_cpu_time(struct import *import, const struct jfr_record *record)
{
    uint64_t cpu_ns = duration_ns(import, record->values[JFR_samplingPeriod]);
    if (cpu_ns && (!import->least_cpu_time_ns || cpu_ns < import->least_cpu_time_ns))
        import->least_cpu_time_ns = cpu_ns;
}

static void survey_setting(struct import *import, const struct jfr_record *record)
{
    jfr_survey_setting(import->survey, import->chunk, record);
}

static void survey_jvm(struct import *import, const struct jfr_record *record)
{
    jfr_survey_jvm(import->survey, import->chunk, record);
}

static void survey_processors(struct import *import, const struct jfr_record *record)
{
    import->survey->cpus = record->values[JFR_hwThreads];
}

enum pass {
    SURVEY,
    IMPORT,
    PASS_COUNT
};

static const struct {
    const char *names[2];
    void (*handlers[PASS_COUNT])(struct import *import, const struct jfr_record *record);
} mappings[MAPPING_COUNT] = {
    [SETTING] = {{"jdk.ActiveSetting"}, {survey_setting}},
    [JVM] = {{"jdk.JVMInformation"}, {survey_jvm}},
    [PROCESSORS] = {{"jdk.CPUInformation"}, {survey_processors}},
    [HEAP_SUMMARY] = {{"jdk.GCHeapSummary"}, {survey_heap, heap_summary}},
    [CPU_TIME_SAMPLE] = {{"jdk.CPUTimeSample"}, {survey_cpu_time, cpu_time_sample}},
    [EXECUTION_SAMPLE] = {{"jdk.ExecutionSample"}, {NULL, execution_sample}},
    [WALL_SAMPLE] = {{"profiler.WallClockSample"}, {NULL, wall_sample}},
    [NATIVE_SAMPLE] = {{"jdk.NativeMethodSample"}, {NULL, native_sample}},
    [SAMPLES_LOST] = {{"jdk.CPUTimeSamplesLost"}, {NULL, samples_lost}},
    [ALLOCATION_SAMPLE] = {{"jdk.ObjectAllocationSample"}, {NULL, allocation_sample}},
    [TLAB_ALLOCATION] = {{"jdk.ObjectAllocationInNewTLAB", "jdk.ObjectAllocationOutsideTLAB"},
                         {NULL, tlab_allocation}},
    [LIVE_OBJECT] = {{"profiler.LiveObject"}, {NULL, live_object}},
    [MONITOR_ENTER] = {{"jdk.JavaMonitorEnter"}, {NULL, monitor_enter}},
    [PARK] = {{"jdk.ThreadPark"}, {NULL, park}},
    [GC_PAUSE] = {{"jdk.GCPhasePause"}, {NULL, gc_pause}},
};

static enum mapping mapping_of(const char *name)
{
    for (enum mapping mapping = 0; mapping < MAPPING_COUNT; mapping++)
        for (size_t i = 0; i < COUNT_OF(mappings->names) && mappings[mapping].names[i]; i++)
            if (strcmp(name, mappings[mapping].names[i]) == 0)
                return mapping;
    return UNMAPPED;
}

static void run_pass(struct import *import, struct cursor events, enum pass pass)
{
    struct jfr_chunk *chunk = import->chunk;
    while (cursor_left(&events) && !chunk->damaged && !chunk->source->failed) {
        struct cursor event = jfr_next_event(&events);
        uint64_t id = jfr_integer(&event);
        const struct jfr_type *type = id > 1 ? jfr_type_with_id(chunk, id) : NULL;
        if (!type)
            continue;
        import->present[type->mapping] = true;
        if (!mappings[type->mapping].handlers[pass])
            continue;
        struct jfr_record record;
        jfr_read_record(chunk, type, &event, &record);
        chunk->damaged |= event.failed;
        if (!chunk->damaged)
            mappings[type->mapping].handlers[pass](import, &record);
    }
}

static void emit_notice(struct import *import, const char *message)
{
    emit_header(import, EVENT_NOTICE, &(union value){.text = message});
}

static void announce_cpu(struct import *import)
{
    const struct jfr_survey *survey = import->survey;
    if (import->present[CPU_TIME_SAMPLE]) {
        emit_period(import, "cpu.period", import->least_cpu_time_ns);
        emit_setting(import, "cpu.clock", "jfr-cpu-time");
    } else if (jfr_counts_occurrences(survey)) {
        emit_setting(import, "cpu.clock", survey->event);
    } else {
        emit_period(import, "cpu.period", or_assumed(jfr_cpu_period_ns(survey)));
        emit_setting(import, "cpu.clock", survey->engine ? survey->engine : "jfr");
        if (!jfr_cpu_period_ns(survey))
            emit_notice(import,
                        "The JFR file does not say how often it sampled; 20 ms is assumed.");
    }
}

static void announce(struct import *import)
{
    const struct jfr_survey *survey = import->survey;
    const bool *present = import->present;
    if (present[JVM])
        emit_header(
            import, EVENT_PROCESS,
            (union value[PROCESS_FIELDS]){[PROCESS_PID].number = survey->pid,
                                          [PROCESS_HOST].text = "",
                                          [PROCESS_MAIN].text = survey->main,
                                          [PROCESS_JVM].text = survey->jvm,
                                          [PROCESS_JAVA_VERSION].text = survey->java_version,
                                          [PROCESS_CPUS].number = survey->cpus});
    if (present[CPU_TIME_SAMPLE] || (present[EXECUTION_SAMPLE] && !jfr_is_wall_only(survey)))
        announce_cpu(import);
    if (present[WALL_SAMPLE] || survey->has_wall || jfr_is_wall_only(survey))
        emit_period(import, "wall.period", jfr_wall_period_ns(survey));
    if (present[NATIVE_SAMPLE])
        emit_period(import, "native.period", or_assumed(survey->native_period_ns));
}

void jfr_import_events(struct jfr_chunk *chunk, struct cursor events, struct jfr_clock clock,
                       struct jfr_survey *survey)
{
    struct import import = {
        .constants.chunk = chunk, .chunk = chunk, .survey = survey, .clock = clock};
    for (size_t i = 0; i < chunk->types.count; i++)
        chunk->types.items[i].mapping = mapping_of(chunk->types.items[i].name);
    run_pass(&import, events, SURVEY);
    if (!chunk->damaged && !chunk->source->failed)
        announce(&import);
    run_pass(&import, events, IMPORT);
    jfr_constants_free(&import.constants);
    map_free(&import.heap_kib_after);
}
