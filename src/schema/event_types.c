#include "schema/event_types.h"

#include "base/array.h"

#include <stdio.h>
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
    [EVENT_CALLS] = {"calls", "Calls", "Tracing",
                     "The calls along one path of traced methods that ended in one way, since the "
                     "last such event; the histogram lists LOWEST_NS:COUNT",
                     .time_unit_ns = 1000000,
                     FIELDS({"path", FIELD_STACK}, {"method", FIELD_TEXT}, {"threw", FIELD_TEXT},
                            {"count", FIELD_COUNT}, {"total_ns", FIELD_DURATION},
                            {"self_ns", FIELD_DURATION}, {"max_ns", FIELD_DURATION},
                            {"histogram", FIELD_TEXT})},
    [EVENT_CALL] = {"call", "Slow call", "Tracing",
                    "One call that passed its threshold, or was among the slowest of its second",
                    .time_unit_ns = 1000,
                    FIELDS({"duration_ns", FIELD_DURATION}, {"stack", FIELD_STACK},
                           {"method", FIELD_TEXT}, {"threw", FIELD_TEXT},
                           {"among_slowest", FIELD_BOOLEAN})},
    [EVENT_CALL_SPAN] = {"call_span", "Call span", "Tracing",
                         "When a call of a millisecond or more ran, to find the samples within it",
                         .time_unit_ns = 1000,
                         FIELDS({"duration_ns", FIELD_DURATION}, {"method", FIELD_TEXT})},
    [EVENT_TRACED] = {"traced", "Traced method", "Tracing",
                      "What became of a method that a pattern matched or followed; without a "
                      "method, how many there are",
                      .flags = EVENT_HEADER, .time_unit_ns = 1000000,
                      FIELDS({"pattern", FIELD_TEXT}, {"method", FIELD_TEXT}, {"state", FIELD_TEXT},
                             {"detail", FIELD_TEXT}, {"matched", FIELD_COUNT},
                             {"followed", FIELD_COUNT})},
    [EVENT_GC] = {"gc", "GC pause", "JVM",
                  "A pause for garbage collection, and the heap in use after it",
                  .time_unit_ns = 1000,
                  FIELDS({"duration_ns", FIELD_DURATION}, {"heap_used", FIELD_BYTES},
                         {"cause", FIELD_TEXT})},
    [EVENT_JVM] = {"jvm", "JVM reading", "JVM",
                   "The heap, classes and Java threads at one moment, and the classes and threads "
                   "that came and went since the last such event",
                   .time_unit_ns = 1000000,
                   FIELDS({"heap_used", FIELD_BYTES}, {"heap_committed", FIELD_BYTES},
                          {"heap_max", FIELD_BYTES}, {"classes", FIELD_COUNT},
                          {"threads", FIELD_COUNT}, {"classes_loaded", FIELD_COUNT},
                          {"classes_unloaded", FIELD_COUNT}, {"threads_started", FIELD_COUNT},
                          {"threads_ended", FIELD_COUNT})},
    [EVENT_THREAD_START] = {"thread_start", "Thread start", "JVM", "A platform thread started",
                            .time_unit_ns = 1000},
    [EVENT_THREAD_END] = {"thread_end", "Thread end", "JVM", "A platform thread ended",
                          .time_unit_ns = 1000},
    [EVENT_ALLOC] = {"alloc", "Allocations", "Profile",
                     "An allocation, and the bytes and objects it stands for",
                     .flags = EVENT_SAMPLED, .time_unit_ns = 100000,
                     FIELDS({"stack", FIELD_STACK}, {"bytes", FIELD_BYTES}, {"count", FIELD_COUNT},
                            {"class", FIELD_TEXT})},
    [EVENT_LIVE] = {"live", "Live objects", "Profile",
                    "A sampled object that had survived a collection at the time of its census",
                    .flags = EVENT_SAMPLED, .time_unit_ns = 1000,
                    FIELDS({"stack", FIELD_STACK}, {"bytes", FIELD_BYTES}, {"count", FIELD_COUNT},
                           {"class", FIELD_TEXT}, {"age_ns", FIELD_DURATION})},
    [EVENT_CENSUS] = {"census", "Census", "Profile",
                      "The sums of the live events that follow, which replace all earlier ones",
                      .time_unit_ns = 1000, FIELDS({"bytes", FIELD_BYTES}, {"count", FIELD_COUNT})},
    [EVENT_WALL] = {"wall", "Wall clock", "Profile",
                    "Where a thread was, running or not, and the elapsed time it stands for",
                    .flags = EVENT_SAMPLED, .time_unit_ns = 100000,
                    FIELDS({"stack", FIELD_STACK}, {"wall_ns", FIELD_DURATION},
                           {"state", FIELD_TEXT})},
    [EVENT_LOCK] = {"lock", "Locks", "Profile",
                    "Time lost waiting for a lock, and a thread that held it meanwhile",
                    .flags = EVENT_SAMPLED, .time_unit_ns = 1000,
                    FIELDS({"stack", FIELD_STACK}, {"wait_ns", FIELD_DURATION},
                           {"count", FIELD_COUNT}, {"class", FIELD_TEXT}, {"owner", FIELD_TEXT},
                           {"owner_stack", FIELD_STACK}, {"lock_id", FIELD_INTEGER})},
    [EVENT_WAIT] =
        {"wait", "Waits", "Profile",
         "Time spent waiting for work or a result: on a condition, queue, latch or future",
         .flags = EVENT_SAMPLED, .time_unit_ns = 1000,
         FIELDS({"stack", FIELD_STACK}, {"wait_ns", FIELD_DURATION}, {"count", FIELD_COUNT},
                {"class", FIELD_TEXT})},
    [EVENT_LOCK_HOLDER] = {"lock_holder", "Lock holder", "Recording",
                           "A thread seen holding a lock; the agent folds these into lock events",
                           .time_unit_ns = 1000,
                           FIELDS({"stack", FIELD_STACK}, {"lock_id", FIELD_INTEGER},
                                  {"releases", FIELD_BOOLEAN})},
    [EVENT_PHYSICAL_MEMORY] = {"physical_memory", "Physical memory", "System",
                               "The memory of the container, if it is limited, or of the machine",
                               .time_unit_ns = 1000,
                               FIELDS({"total", FIELD_BYTES}, {"used", FIELD_BYTES})},
    [EVENT_CPU_LOAD] = {"cpu_load", "CPU load", "System",
                        "The shares, from 0 to 1, that the JVM used of the CPUs it may use and all "
                        "processes of the machine's, since the last such event",
                        .time_unit_ns = 1000, FIELDS({"jvm", FIELD_REAL}, {"machine", FIELD_REAL})},
    [EVENT_HEAP] = {"heap", "Heap", "JVM", "The Java heap at one moment", .time_unit_ns = 1000,
                    FIELDS({"used", FIELD_BYTES}, {"committed", FIELD_BYTES},
                           {"max", FIELD_BYTES})},
};

int event_field(const struct event_type *type, const char *name)
{
    for (uint32_t i = 0; i < type->field_count; i++)
        if (strcmp(type->fields[i].name, name) == 0)
            return (int)i;
    return -1;
}

const char *event_loss_name(size_t id, char name[LOSS_NAME_BYTES])
{
    snprintf(name, LOSS_NAME_BYTES, "%s.lost",
             id < EVENT_ID_COUNT ? event_types[id].name : "custom");
    return name;
}
