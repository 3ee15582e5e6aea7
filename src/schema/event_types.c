#include "schema/event_types.h"

#include "base/array.h"

#include <string.h>

#define FIELDS(...)                                                                                \
    .fields = (const struct field_type[]){__VA_ARGS__},                                            \
    .field_count = COUNT_OF(((const struct field_type[]){__VA_ARGS__}))

const struct event_type event_types[EVENT_ID_COUNT] = {
    [EVENT_PROCESS] = {"process", "Process", "Recording", "The JVM that was recorded",
                       .flags = EVENT_HEADER, .time_unit_ns = 1,
                       FIELDS({"pid", FIELD_COUNT}, {"host", FIELD_TEXT}, {"main", FIELD_TEXT},
                              {"jvm", FIELD_TEXT}, {"java_version", FIELD_TEXT},
                              {"cpus", FIELD_COUNT})},
    [EVENT_SETTING] = {"setting", "Setting", "Recording",
                       "How events were taken, such as cpu.period or cpu.clock; the last one holds",
                       .flags = EVENT_HEADER, .time_unit_ns = 1,
                       FIELDS({"name", FIELD_TEXT}, {"value", FIELD_TEXT})},
    [EVENT_COUNTER] = {"counter", "Counter", "Recording",
                       "Growth of one of the profiler's own counters, such as cpu.lost",
                       .time_unit_ns = 1000000,
                       FIELDS({"name", FIELD_TEXT}, {"added", FIELD_COUNT})},
    [EVENT_NOTICE] = {"notice", "Notice", "Recording", "Something that limits what the data shows",
                      .flags = EVENT_HEADER, .time_unit_ns = 1, FIELDS({"message", FIELD_TEXT})},
    [EVENT_CPU] = {"cpu", "CPU", "Profile",
                   "A running thread's stack, and the CPU time it stands for",
                   .flags = EVENT_SAMPLED, .time_unit_ns = 100000,
                   FIELDS({"stack", FIELD_STACK}, {"cpu_ns", FIELD_DURATION})},
};

int event_field(const struct event_type *type, const char *name)
{
    for (uint32_t i = 0; i < type->field_count; i++)
        if (strcmp(type->fields[i].name, name) == 0)
            return (int)i;
    return -1;
}
