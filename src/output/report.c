#include "output/report.h"

#include "output/report_series.h"
#include "output/table.h"
#include "output/text.h"
#include "schema/event_types.h"

#include <string.h>

const struct needs report_needs = {.callers_first = true, .calls = true, .single_calls = true};

void report_series_line(FILE *file, const struct profile *profile, const struct series *series)
{
    text_print(file, "", series->label, ": ");
    if (series->unit != FIELD_COUNT && series->weight)
        fprintf(file, "%s in ", amount_of((double)series->weight, series->unit).text);
    fprintf(file, "%s %s%s", amount_of((double)series->samples, FIELD_COUNT).text,
            series->is_custom ? "event" : "sample", series->samples == 1 ? "" : "s");
    if (series->partial)
        fprintf(file, ", %.2f%% partial", 100 * (double)series->partial / (double)series->samples);
    if (series->unsampled_weight)
        fprintf(file, ", %.1f%% unsampled",
                100 * (double)series->unsampled_weight / (double)series->weight);
    uint64_t lost = profile_lost(profile, series->name);
    if (lost)
        fprintf(file, ", %s lost", amount_of((double)lost, FIELD_COUNT).text);
}

void report_warnings(FILE *file, const struct profile *profile)
{
    struct texts warnings = profile_warnings(profile);
    for (size_t i = 0; i < warnings.count; i++)
        text_print(file, "Notice: ", warnings.items[i], "\n");
    texts_free(&warnings);
}

static void add_duration(struct table *table, double duration_ns)
{
    table_figure(table, amount_of(duration_ns, FIELD_DURATION).text);
}

void report_events(FILE *file, const struct profile *profile)
{
    struct table table = {0};
    for (size_t i = 0; i < profile->logs.count; i++) {
        const struct event_log *log = &profile->logs.items[i];
        if (!log->count || strcmp(log->type->name, event_types[EVENT_CENSUS].name) == 0 ||
            !selection_has_event(profile->selection, log->type->name))
            continue;
        if (!table.cells.size)
            table_heading(&table, "Count\tTotal\tMean\tLongest\tEvent");
        table_figure(&table, amount_of((double)log->count, FIELD_COUNT).text);
        double figures[] = {(double)log->total_ns, (double)log->total_ns / (double)log->count,
                            (double)log->max_ns};
        for (size_t figure = 0; figure < COUNT_OF(figures); figure++)
            table_figure(&table, log->duration_field < 0
                                     ? ""
                                     : amount_of(figures[figure], FIELD_DURATION).text);
        table_name(&table, log->type->name);
    }
    if (table.cells.size)
        table_write(&table, file);
}

static int compare_traced(const void *left, const void *right)
{
    return ORDER(((const struct traced_method *)right)->figures.total_ns,
                 ((const struct traced_method *)left)->figures.total_ns);
}

static void report_traced(FILE *file, const struct calls *calls, size_t rows)
{
    ARRAY(struct traced_method) called = {0};
    for (size_t i = 1; i < calls->methods.count; i++)
        if (calls->methods.items[i].figures.calls)
            must(array_push(&called, calls->methods.items[i]));
    if (!called.count)
        return;
    array_sort(&called, compare_traced);
    struct table table = {0};
    table_heading(&table, "Calls\tThrew\tTotal\tp50\tp99\tLongest\tTraced method");
    for (size_t i = 0; i < called.count && i < rows; i++) {
        const struct call_figures *figures = &called.items[i].figures;
        table_figure(&table, amount_of((double)figures->calls, FIELD_COUNT).text);
        table_figure(&table, amount_of((double)figures->threw, FIELD_COUNT).text);
        add_duration(&table, (double)figures->total_ns);
        add_duration(&table, (double)calls_percentile_ns(figures, 0.5));
        add_duration(&table, (double)calls_percentile_ns(figures, 0.99));
        add_duration(&table, (double)figures->max_ns);
        table_name(&table, called.items[i].name);
    }
    table_write(&table, file);
    array_free(&called);
}

void report_write(FILE *file, struct profile *profile, struct report_style style)
{
    text_print(file, "", profile_title(profile), "");
    if (profile->processes.count == 1 && *profile->processes.items[0].java_version)
        text_print(file, ", Java ", profile->processes.items[0].java_version, "");
    if (profile_duration_ns(profile))
        fprintf(file, ", %s", amount_of((double)profile_duration_ns(profile), FIELD_DURATION).text);
    fputc('\n', file);
    report_warnings(file, profile);
    for (size_t i = 0; i < profile->series.count; i++) {
        /* There may be hundreds of kinds, and the last table lists them all. */
        if (profile->series.items[i]->is_custom && !profile->selection->events.count)
            continue;
        fputc('\n', file);
        report_series_line(file, profile, profile->series.items[i]);
        fputc('\n', file);
        report_series_tables(file, profile, profile->series.items[i], style);
    }
    if (selection_has_event(profile->selection, "calls"))
        report_traced(file, &profile->calls, style.rows);
    report_events(file, profile);
}
