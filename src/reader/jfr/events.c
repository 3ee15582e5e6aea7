#include "reader/jfr/events.h"

#include "reader/jfr/import.h"
#include "schema/event_types.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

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

static void survey_cpu_time(struct import *import, const struct jfr_record *record)
{
    uint64_t cpu_ns = import_span_ns(import, record->values[JFR_samplingPeriod]);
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
    record_handler *handlers[PASS_COUNT];
} mappings[MAPPING_COUNT] = {
    [SETTING] = {{"jdk.ActiveSetting"}, {survey_setting}},
    [JVM] = {{"jdk.JVMInformation"}, {survey_jvm}},
    [PROCESSORS] = {{"jdk.CPUInformation"}, {survey_processors}},
    [HEAP_SUMMARY] = {{"jdk.GCHeapSummary"}, {survey_heap, import_heap_summary}},
    [CPU_TIME_SAMPLE] = {{"jdk.CPUTimeSample"}, {survey_cpu_time, import_cpu_time_sample}},
    [EXECUTION_SAMPLE] = {{"jdk.ExecutionSample"}, {NULL, import_execution_sample}},
    [WALL_SAMPLE] = {{"profiler.WallClockSample"}, {NULL, import_wall_sample}},
    [NATIVE_SAMPLE] = {{"jdk.NativeMethodSample"}, {NULL, import_native_sample}},
    [SAMPLES_LOST] = {{"jdk.CPUTimeSamplesLost"}, {NULL, import_samples_lost}},
    [ALLOCATION_SAMPLE] = {{"jdk.ObjectAllocationSample"}, {NULL, import_allocation_sample}},
    [TLAB_ALLOCATION] = {{"jdk.ObjectAllocationInNewTLAB", "jdk.ObjectAllocationOutsideTLAB"},
                         {NULL, import_tlab_allocation}},
    [LIVE_OBJECT] = {{"profiler.LiveObject"}, {NULL, import_live_object}},
    [MONITOR_ENTER] = {{"jdk.JavaMonitorEnter"}, {NULL, import_monitor_enter}},
    [PARK] = {{"jdk.ThreadPark"}, {NULL, import_park}},
    [COLLECTION] = {{"jdk.GarbageCollection"}, {survey_cause}},
    [GC_PAUSE] = {{"jdk.GCPhasePause"}, {NULL, import_gc_pause}},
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
        emit_period(import, "cpu.period", import_period_or_assumed(jfr_cpu_period_ns(survey)));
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
        emit_period(import, "native.period", import_period_or_assumed(survey->native_period_ns));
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
    if (!source_has_enough(chunk->source))
        run_pass(&import, events, IMPORT);
    jfr_constants_free(&import.constants);
    map_free(&import.heap_kib_after);
    map_free(&import.cause_numbers);
    free((void *)import.causes.items);
}
