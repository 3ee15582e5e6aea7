#include "output/info.h"

#include "base/time.h"
#include "output/report.h"
#include "output/text.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

struct key {
    char text[256];
};

static struct key key_of(const struct series *series, const char *name)
{
    struct key key;
    snprintf(key.text, sizeof key.text, "%s.%s", series->name, name);
    return key;
}

static uint64_t handler_ns_mean(const struct profile *profile, const struct series *series)
{
    uint64_t calls = profile_counter(profile, key_of(series, "handler_calls").text);
    return calls ? profile_counter(profile, key_of(series, "handler_ns").text) / calls : 0;
}

static uint64_t all_samples(const struct profile *profile)
{
    uint64_t samples = 0;
    for (size_t i = 0; i < profile->series.count; i++)
        samples += profile->series.items[i]->samples;
    return samples;
}

static void write_process(FILE *file, const struct process *process)
{
    text_print(file, "Process   ", *process->main ? process->main : "java", "");
    if (process->pid)
        fprintf(file, ", pid %" PRIu64, process->pid);
    if (*process->host)
        text_print(file, " on ", process->host, "");
    if (process->cpus)
        fprintf(file, ", %" PRIu64 " CPUs", process->cpus);
    if (*process->jvm || *process->java_version) {
        text_print(file, "\nJVM       ", process->jvm, "");
        text_print(file, *process->jvm ? ", Java " : "Java ", process->java_version, "");
    }
    fputc('\n', file);
}

static void write_extent(FILE *file, const struct profile *profile)
{
    time_t start = profile->start_ns / SECOND;
    struct tm local;
    char date[64];
    if (profile->end_ns && localtime_r(&start, &local) &&
        strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S %z", &local))
        fprintf(file, "Time      %s, for %s\n", date,
                amount_of((double)profile_duration_ns(profile), FIELD_DURATION).text);
    fprintf(file, "Size      %s", amount_of((double)profile->bytes, FIELD_BYTES).text);
    if (all_samples(profile) && !selection_narrows(profile->selection))
        fprintf(file, ", %.1f bytes a sample",
                (double)profile->bytes / (double)all_samples(profile));
    fprintf(file, ", %s%s\n", profile->closed ? "closed" : "cut short",
            profile->damaged_blocks ? ", damaged" : "");
    double cost_ns = (double)profile_counter(profile, "cost_ns");
    double process_ns = (double)profile_counter(profile, "process.cpu_ns");
    if (cost_ns > 0 && process_ns > 0)
        fprintf(file, "Our cost  %s, %.2f%% of the JVM's CPU time\n",
                amount_of(cost_ns, FIELD_DURATION).text, 100 * cost_ns / process_ns);
}

static void write_series(FILE *file, const struct profile *profile, const struct series *series)
{
    report_series_line(file, profile, series);
    if (series->period)
        fprintf(file, "; every %s", amount_of((double)series->period, series->unit).text);
    if (handler_ns_mean(profile, series))
        fprintf(file, "; %s in the handler",
                amount_of((double)handler_ns_mean(profile, series), FIELD_DURATION).text);
    fputc('\n', file);
}

void info_write_text(FILE *file, const struct profile *profile)
{
    for (size_t i = 0; i < profile->processes.count; i++)
        write_process(file, &profile->processes.items[i]);
    write_extent(file, profile);
    const char *before = "Settings  ";
    for (size_t i = 0; i < profile->settings.count; i++) {
        if (strstr(profile->settings.items[i].name, ".period"))
            continue;
        text_print(file, before, profile->settings.items[i].name, "=");
        text_print(file, "", profile->settings.items[i].value, "\n");
        before = "          ";
    }
    report_warnings(file, profile);
    if (profile->series.count)
        fputc('\n', file);
    for (size_t i = 0; i < profile->series.count; i++)
        write_series(file, profile, profile->series.items[i]);
    report_events(file, profile);
}

static json_t *number(uint64_t value)
{
    return json_integer(value > INT64_MAX ? INT64_MAX : (json_int_t)value);
}

static json_t *series_json(const struct profile *profile, const struct series *series)
{
    const char *unit = unit_name(series->unit, "count");
    return json_pack("{ss? so so so so so so ss so}", "clock",
                     profile_setting(profile, key_of(series, "clock").text), "samples",
                     number(series->samples), "partial", number(series->partial), "lost",
                     number(profile_lost(profile, series->name)), "period", number(series->period),
                     "total", number(series->weight), "unsampled", number(series->unsampled_weight),
                     "unit", unit, "handler_ns_mean", number(handler_ns_mean(profile, series)));
}

static void add_lists(json_t *info, const struct profile *profile)
{
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        json_array_append_new(json_object_get(info, "processes"),
                              json_pack("{so ss ss ss ss so}", "pid", number(process->pid), "host",
                                        process->host, "main", process->main, "jvm", process->jvm,
                                        "java_version", process->java_version, "cpus",
                                        number(process->cpus)));
    }
    for (size_t i = 0; i < profile->settings.count; i++)
        json_object_set_new(json_object_get(info, "settings"), profile->settings.items[i].name,
                            json_string(profile->settings.items[i].value));
    for (size_t i = 0; i < profile->counters.count; i++)
        json_object_set_new(json_object_get(info, "counters"), profile->counters.items[i].name,
                            number(profile->counters.items[i].value));
    for (size_t i = 0; i < profile->logs.count; i++)
        json_object_set_new(json_object_get(info, "events"), profile->logs.items[i].type->name,
                            number(profile->logs.items[i].count));
    struct texts warnings = profile_warnings(profile);
    for (size_t i = 0; i < warnings.count; i++)
        json_array_append_new(json_object_get(info, "notices"), json_string(warnings.items[i]));
    texts_free(&warnings);
}

void info_write_json(FILE *file, const struct profile *profile)
{
    json_t *info = json_pack(
        "{sb so sI sI so s[] s{} s{} s{} s[]}", "closed", profile->closed, "damaged_blocks",
        number(profile->damaged_blocks), "start_ns", (json_int_t)profile->start_ns, "duration_ns",
        (json_int_t)profile_duration_ns(profile), "bytes", number(profile->bytes), "processes",
        "settings", "counters", "events", "notices");
    must(info);
    add_lists(info, profile);
    for (size_t i = 0; i < profile->series.count; i++)
        if (!json_object_get(info, profile->series.items[i]->name))
            json_object_set_new(info, profile->series.items[i]->name,
                                series_json(profile, profile->series.items[i]));
    if (!json_object_get(info, "cpu") && selection_has_event(profile->selection, "cpu"))
        json_object_set_new(
            info, "cpu",
            series_json(profile, &(struct series){.name = "cpu", .unit = FIELD_DURATION}));
    json_dumpf(info, file, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    fputc('\n', file);
    json_decref(info);
}
