#include "live/metrics.h"

#include "base/time.h"
#include "live/family.h"
#include "live/reading.h"
#include "model/totals.h"
#include "output/text.h"
#include "schema/custom.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum family_id {
    METHOD_DURATION,
    EVENT_DURATION,
    GC_PAUSE,
    METHOD_CPU,
    POOL_CPU,
    ALLOCATED,
    LOCK_WAIT,
    PROCESS_CPU,
    OWN_COST,
    LOST,
    FAMILY_COUNT
};

enum {
    /* To get a series, something must have one part in this many of a period's weight. */
    WORTHY_PARTS = 100,
    WORTHY_SAMPLES = 3
};

static const struct family family_types[FAMILY_COUNT] = {
    [METHOD_DURATION] = {"method_duration_seconds", "Calls of traced methods", "method", 500, true,
                         true, .errors_name = "method_errors_total",
                         .errors_help = "Calls of traced methods that threw"},
    [EVENT_DURATION] = {"event_duration_seconds", "The application's own events", "event", 200,
                        true, true, .errors_name = "event_errors_total",
                        .errors_help = "The application's own events that failed"},
    [GC_PAUSE] = {"gc_pause_seconds", "Pauses for garbage collection", .in_seconds = true,
                  .is_histogram = true},
    [METHOD_CPU] = {"method_cpu_seconds_total", "CPU time in hot methods themselves", "method", 200,
                    .in_seconds = true},
    [POOL_CPU] = {"pool_cpu_seconds_total", "CPU time by thread name, less its last number", "pool",
                  100, .in_seconds = true},
    [ALLOCATED] = {"allocated_bytes_total", "Heap allocation, estimated from samples", "class",
                   .limit = 100},
    [LOCK_WAIT] = {"lock_wait_seconds_total", "Time lost to contended locks", "class", 100,
                   .in_seconds = true},
    [PROCESS_CPU] = {"process_cpu_seconds_total", "The JVM's CPU time while it was watched",
                     .in_seconds = true},
    [OWN_COST] = {"cost_seconds_total", "The profiler's CPU time inside the JVM",
                  .in_seconds = true},
    [LOST] = {"lost_events_total", "Events that the profiler dropped", "event", .limit = 32},
};

struct metrics {
    struct family families[FAMILY_COUNT];
    struct readings readings;
    struct profile *profile; /* NULL without a JVM */
};

static struct family_series *series_of(struct metrics *metrics, enum family_id id,
                                       const char *label, bool worthy)
{
    return family_series(&metrics->families[id], label, worthy, now_ns());
}

struct metrics *metrics_new(void)
{
    struct metrics *metrics = allocate(1, sizeof *metrics);
    memcpy(metrics->families, family_types, sizeof family_types);
    /* rate() misses the first growth of a series that was not there at zero. */
    series_of(metrics, GC_PAUSE, "", true);
    series_of(metrics, LOST, "cpu", true);
    return metrics;
}

void metrics_free(struct metrics *metrics)
{
    for (int id = 0; id < FAMILY_COUNT; id++)
        family_free(&metrics->families[id]);
    free(metrics);
}

static void take_event(void *context, const struct event *event)
{
    struct metrics *metrics = context;
    uint64_t duration_ns;
    if (event->type->flags & EVENT_SAMPLED)
        return;
    if (!event_amount(event, "duration_ns", &duration_ns)) {
        readings_take(&metrics->readings, event);
    } else if (event->type->flags & EVENT_CUSTOM) {
        struct family_series *series = series_of(metrics, EVENT_DURATION, event->type->name, true);
        family_observe(series, duration_ns);
        series->errors += custom_event_failed(event);
    } else if (event_is(event, "gc")) {
        family_observe(series_of(metrics, GC_PAUSE, "", true), duration_ns);
    }
}

void metrics_begin(struct metrics *metrics, struct feed *feed, const struct selection *selection)
{
    struct needs needs = {
        .no_custom_series = true, .calls = true, .stable_names = true, .callers_first = true};
    metrics->profile = feed_add(feed, profile_new(&feed->catalog, selection, needs));
    metrics->profile->tap = take_event;
    metrics->profile->tap_context = metrics;
}

void metrics_end(struct metrics *metrics)
{
    metrics_gather(metrics);
    metrics->profile = NULL;
    metrics->readings = (struct readings){0};
}

static const char *group_by_leaf(const struct profile *profile, const struct series *series,
                                 const struct cell *cell, const void *argument)
{
    (void)argument;
    return cell->node
               ? function_at(&profile->functions, series->tree.nodes.items[cell->node].function)
                     ->name
               : FAMILY_OTHER;
}

static const char *group_by_pool(const struct profile *profile, const struct series *series,
                                 const struct cell *cell, const void *argument)
{
    (void)series, (void)argument;
    uint32_t thread = profile_context(profile, cell->context)->thread;
    if (!thread || catalog_thread(profile->catalog, thread)->is_virtual)
        return profile_text(profile, thread ? "[virtual]" : FAMILY_OTHER);
    const char *name = thread_name(profile->catalog, thread);
    size_t size = strlen(name);
    while (size > 1 && (isdigit((unsigned char)name[size - 1]) || strchr("-_#. ", name[size - 1])))
        size--;
    const char *pool = catalog_text(profile->catalog, name, size);
    must(pool);
    return pool;
}

static void gather_samples(struct metrics *metrics, const char *event, group_namer *namer,
                           enum family_id id)
{
    const struct series *series = profile_series(metrics->profile, event);
    struct groups groups =
        series ? series_groups(metrics->profile, series, namer, NULL) : (struct groups){0};
    for (const struct group *group = groups.items; group && group < groups.items + groups.count;
         group++) {
        bool worthy = id == POOL_CPU || (group->weight >= series->weight / WORTHY_PARTS &&
                                         (group->samples >= WORTHY_SAMPLES || id == LOCK_WAIT));
        series_of(metrics, id, group->name, worthy)->sum += group->weight;
    }
    free(groups.items);
}

static void gather_calls(struct metrics *metrics)
{
    const struct calls *calls = &metrics->profile->calls;
    for (size_t i = 1; i < calls->methods.count; i++) {
        const struct traced_method *method = &calls->methods.items[i];
        /* One that is not called yet stands at zero, unless that would take up much of the room. */
        bool has_room = 2 * metrics->families[METHOD_DURATION].series.count <
                        family_types[METHOD_DURATION].limit;
        if (!method->figures.calls && !has_room)
            continue;
        struct family_series *series = series_of(metrics, METHOD_DURATION, method->name, true);
        family_observe_all(series, &method->figures.durations, method->summed_ns);
        series->errors += method->figures.threw;
    }
}

static void gather_counters(struct metrics *metrics)
{
    const struct profile *profile = metrics->profile;
    series_of(metrics, PROCESS_CPU, "", true)->sum += profile_counter(profile, "process.cpu_ns");
    series_of(metrics, OWN_COST, "", true)->sum += profile_counter(profile, "cost_ns");
    for (size_t i = 0; i < profile->counters.count; i++) {
        const struct counter *counter = &profile->counters.items[i];
        if (!counter_counts_losses(counter->name))
            continue;
        const char *event =
            catalog_text(profile->catalog, counter->name, strcspn(counter->name, "."));
        must(event);
        series_of(metrics, LOST, event, true)->sum += counter->value;
    }
}

void metrics_gather(struct metrics *metrics)
{
    if (!metrics->profile)
        return;
    gather_samples(metrics, "cpu", group_by_leaf, METHOD_CPU);
    gather_samples(metrics, "cpu", group_by_pool, POOL_CPU);
    gather_samples(metrics, "alloc", group_by_leaf, ALLOCATED);
    gather_samples(metrics, "lock", group_by_leaf, LOCK_WAIT);
    gather_calls(metrics);
    gather_counters(metrics);
    profile_clear(metrics->profile);
}

static void write_process(const struct process *process, struct buffer *out)
{
    buffer_printf(
        out,
        "# HELP sampler_jvm_info The JVM that is watched.\n# TYPE sampler_jvm_info gauge\n"
        "sampler_jvm_info{pid=\"%" PRIu64 "\"",
        process->pid);
    family_write_label(",main", process->main, out);
    family_write_label(",java_version", process->java_version, out);
    buffer_text(out, "} 1\n");
}

void metrics_write(struct metrics *metrics, FILE *file)
{
    metrics_gather(metrics);
    struct buffer out = {0};
    family_write_gauge("up", "Whether the JVM is being watched", metrics->profile != NULL, &out);
    if (metrics->profile && metrics->profile->processes.count)
        write_process(metrics->profile->processes.items, &out);
    for (int id = 0; id < READING_COUNT; id++)
        if (metrics->readings.known[id])
            family_write_gauge(reading_types[id].metric, reading_types[id].help,
                               metrics->readings.values[id], &out);
    for (int id = 0; id < FAMILY_COUNT; id++)
        family_write(&metrics->families[id], &out);
    text_flush(&out, file);
    buffer_free(&out);
}
