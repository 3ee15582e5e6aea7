#include "base/mutf8.h"
#include "base/time.h"
#include "output/html_parts.h"

#include <string.h>

/* For text that may hold a file's name, which need not be UTF-8. */
static json_t *repaired_text(const char *text)
{
    struct buffer repaired = {0};
    mutf8_append(&repaired, text, strlen(text));
    json_t *value = json_string(buffer_string(&repaired));
    buffer_free(&repaired);
    return value;
}

static const char *unit_name(enum field_kind unit)
{
    if (unit == FIELD_DURATION)
        return "ns";
    return unit == FIELD_BYTES ? "bytes" : "count";
}

json_t *html_series_summary(const struct profile *profile, const struct series *series)
{
    return json_pack("{ss ss sb ss sf sf sf sf sf sf sf}", "name", series->name, "label",
                     series->label, "custom", series->is_custom, "unit", unit_name(series->unit),
                     "period", (double)series->period, "taken", (double)series->samples, "partial",
                     (double)series->partial, "lost", (double)profile_lost(profile, series->name),
                     "weight", (double)series->weight, "unsampled",
                     (double)series->unsampled_weight, "slice_ns",
                     (double)series->timeline.slice_ns);
}

static json_t *processes_of(const struct profile *profile)
{
    json_t *processes = json_array();
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        page_append(processes, json_pack("{sf ss ss ss ss}", "pid", (double)process->pid, "host",
                                         process->host, "main", process->main, "jvm", process->jvm,
                                         "java_version", process->java_version));
    }
    return processes;
}

static json_t *notices_of(const struct profile *profile)
{
    struct texts warnings = profile_warnings(profile);
    json_t *notices = json_array();
    for (size_t i = 0; i < warnings.count; i++)
        page_append(notices, repaired_text(warnings.items[i]));
    array_free(&warnings);
    return notices;
}

json_t *html_summary(const struct profile *profile)
{
    json_t *events = json_array();
    for (size_t i = 0; i < profile->series.count; i++)
        page_append(events, html_series_summary(profile, profile->series.items[i]));
    return json_pack("{so so so so sI sI sI sf sf sb}", "title",
                     repaired_text(profile_title(profile)), "processes", processes_of(profile),
                     "notices", notices_of(profile), "events", events, "start_ms",
                     (json_int_t)(profile->start_ns / MILLISECOND), "span_ns",
                     (json_int_t)(profile->end_ns - profile->start_ns), "duration_ns",
                     (json_int_t)profile_duration_ns(profile), "cost_ns",
                     (double)profile_counter(profile, "cost_ns"), "process_cpu_ns",
                     (double)profile_counter(profile, "process.cpu_ns"), "narrowed",
                     selection_narrows(profile->selection));
}
