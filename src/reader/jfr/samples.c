/* Imports samples: of time, of allocations and of waits for locks. */
#include "reader/jfr/import.h"
#include "schema/event_types.h"
#include "schema/jfr_layout.h"

#include <string.h>

#define SAMPLE_TYPE(variable, name, label, description, ...)                                       \
    static const struct field_type variable##_fields[] = {{"stack", FIELD_STACK}, __VA_ARGS__};    \
    static const struct event_type variable = {name,                                               \
                                               label,                                              \
                                               "Profile",                                          \
                                               description,                                        \
                                               EVENT_SAMPLED,                                      \
                                               1,                                                  \
                                               COUNT_OF(variable##_fields),                        \
                                               variable##_fields}

SAMPLE_TYPE(counted_type, "cpu", "Samples", "A stack at which a counted event occurred",
            {"samples", FIELD_COUNT});
SAMPLE_TYPE(native_type, "native", "In native code",
            "A thread that runs or waits in a native method", {"wall_ns", FIELD_DURATION});

static void emit_cpu(struct import *import, const struct jfr_record *record, uint64_t cpu_ns)
{
    import_emit(import, record, &event_types[EVENT_CPU], (union value[]){{0}, {.number = cpu_ns}});
}

void import_wall_sample(struct import *import, const struct jfr_record *record)
{
    uint64_t samples = record->type->named[JFR_samples] ? record->values[JFR_samples] : 1;
    char *state = jfr_text(import->chunk, record, JFR_state);
    if (strncmp(state, "STATE_", strlen("STATE_")) == 0)
        state += strlen("STATE_");
    for (char *at = state; *at; at++)
        *at = *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at;
    import_emit(import, record, &event_types[EVENT_WALL],
                (union value[]){{0},
                                {.number = samples * jfr_wall_period_ns(import->survey)},
                                {.text = strcmp(state, "runnable") ? jfr_keep(import->chunk, state)
                                                                   : "running"}});
}

/* Without batching, async-profiler writes wall samples as execution samples that have a state. */
void import_execution_sample(struct import *import, const struct jfr_record *record)
{
    const struct jfr_survey *survey = import->survey;
    if (jfr_is_wall_only(survey) ||
        (survey->has_wall && survey->engine &&
         strcmp(jfr_text(import->chunk, record, JFR_state), "STATE_DEFAULT") != 0))
        import_wall_sample(import, record);
    else if (jfr_counts_occurrences(survey))
        import_emit(import, record, &counted_type, (union value[]){{0}, {.number = 1}});
    else if (!import->present[CPU_TIME_SAMPLE])
        emit_cpu(import, record, import_period_or_assumed(jfr_cpu_period_ns(survey)));
}

void import_cpu_time_sample(struct import *import, const struct jfr_record *record)
{
    emit_cpu(import, record, import_span_ns(import, record->values[JFR_samplingPeriod]));
}

void import_native_sample(struct import *import, const struct jfr_record *record)
{
    import_emit(import, record, &native_type,
                (union value[]){
                    {0}, {.number = import_period_or_assumed(import->survey->native_period_ns)}});
}

void import_samples_lost(struct import *import, const struct jfr_record *record)
{
    import_emit(import, record, &event_types[EVENT_COUNTER],
                (union value[]){{.text = "cpu.lost"},
                                {.number = (uint32_t)record->values[JFR_lostSamples]}});
}

static union value class_value(struct import *import, const struct jfr_record *record,
                               enum jfr_field_name name)
{
    return (union value){.text = jfr_class(&import->constants, record, name)};
}

/* Such a sample does not say how large its object was, so the count of objects is unknown. */
void import_allocation_sample(struct import *import, const struct jfr_record *record)
{
    if (!import->present[TLAB_ALLOCATION])
        import_emit(import, record, &event_types[EVENT_ALLOC],
                    (union value[]){{0},
                                    {.number = record->values[JFR_weight]},
                                    {.number = 0},
                                    class_value(import, record, JFR_objectClass)});
}

void import_tlab_allocation(struct import *import, const struct jfr_record *record)
{
    uint64_t size = record->values[JFR_allocationSize];
    uint64_t bytes = record->values[JFR_tlabSize] > size ? record->values[JFR_tlabSize] : size;
    import_emit(import, record, &event_types[EVENT_ALLOC],
                (union value[]){{0},
                                {.number = bytes},
                                {.number = size ? bytes / size : 0},
                                class_value(import, record, JFR_objectClass)});
}

void import_live_object(struct import *import, const struct jfr_record *record)
{
    uint64_t age_ticks = record->values[JFR_startTime] - record->values[JFR_allocationTime];
    import_emit(import, record, &event_types[EVENT_LIVE],
                (union value[]){{0},
                                {.number = record->values[JFR_allocationSize]},
                                {.number = 1},
                                class_value(import, record, JFR_objectClass),
                                {.number = import_span_ns(import, age_ticks)}});
}

static void emit_lock(struct import *import, const struct jfr_record *record, union value class)
{
    uint32_t owner = jfr_thread(&import->constants, record, JFR_previousOwner);
    import_emit(import, record, &event_types[EVENT_LOCK],
                (union value[LOCK_FIELDS]){
                    [SAMPLE_WEIGHT].number = import_span_ns(import, record->values[JFR_duration]),
                    [LOCK_COUNT].number = 1,
                    [LOCK_CLASS] = class,
                    [LOCK_OWNER].text =
                        owner ? catalog_thread(import->chunk->source->catalog, owner)->name : ""});
}

void import_monitor_enter(struct import *import, const struct jfr_record *record)
{
    emit_lock(import, record, class_value(import, record, JFR_monitorClass));
}

/* Parking on a condition, a queue or a future is waiting for work, not for a lock. */
void import_park(struct import *import, const struct jfr_record *record)
{
    union value class = class_value(import, record, JFR_parkedClass);
    if (jfr_is_concurrent_lock(class.text))
        emit_lock(import, record, class);
}
