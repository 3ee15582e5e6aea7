#include "live/snapshot.h"

#include "base/time.h"
#include "model/totals.h"
#include "output/report.h"
#include "output/text.h"

#include <string.h>

static const struct panel_type callers = {
    "Callers", "Caller", {{"Share", FIELD_REAL}}, .names_methods = true};
static const struct panel_type sites = {
    "Where", "Method", {{"Share", FIELD_REAL}}, .names_methods = true};
static const struct panel_type frames = {"Stack", "Frame, the innermost first", .keeps_order = true,
                                         .names_methods = true};
static const struct panel_type exceptions = {
    "Exceptions", "Class", {{"Thrown", FIELD_COUNT}}, .names_methods = true};

static const struct panel_type panel_types[PANEL_COUNT] = {
    [PANEL_METHODS] = {"Methods",
                       "Method",
                       {{"Self", FIELD_REAL}, {"Total", FIELD_REAL}},
                       .names_methods = true,
                       .detail = &callers},
    [PANEL_THREADS] = {"Threads",
                       "Thread",
                       {{"CPU", FIELD_REAL}, {"Alloc/s", FIELD_BYTES}},
                       .has_state = true,
                       .detail = &frames},
    [PANEL_ALLOCATIONS] = {"Allocations",
                           "Class allocated",
                           {{"Bytes/s", FIELD_BYTES}, {"Objects/s", FIELD_COUNT}},
                           .names_methods = true,
                           .detail = &sites},
    [PANEL_LOCKS] = {"Locks",
                     "Lock",
                     {{"Waited/s", FIELD_DURATION}, {"Waits/s", FIELD_COUNT}},
                     .names_methods = true,
                     .detail = &sites},
    [PANEL_TRACED] = {"Traced",
                      "Traced method",
                      {{"Time/s", FIELD_DURATION},
                       {"Calls", FIELD_COUNT},
                       {"Threw", FIELD_COUNT},
                       {"p50", FIELD_DURATION},
                       {"p99", FIELD_DURATION}},
                      .names_methods = true,
                      .detail = &exceptions},
};

static double per_second(const struct profile *profile, double amount)
{
    return profile->recorded_ns > 0 ? amount * SECOND / (double)profile->recorded_ns : 0;
}

static void add_share(struct panel *panel, const char *name, double share)
{
    struct row *row = (struct row *)panel_find(panel, name);
    (row ? row : panel_add(panel, name))->figures[0] += share;
}

static void add_methods(struct panel *panel, const struct profile *profile,
                        const struct series *series)
{
    const struct functions *functions = &profile->functions;
    uint64_t *weights = series_self_weights(series);
    bool *outermost = tree_outermost(&series->tree, functions);
    struct function_total *totals = function_totals(&series->tree, functions, outermost, weights);
    uint32_t *rows = allocate(functions->list.count, sizeof *rows);
    for (uint32_t id = 1; id < functions->list.count; id++) {
        if (!totals[id].total)
            continue;
        rows[id] = (uint32_t)panel->rows.count;
        struct row *row = panel_add(panel, function_at(functions, id)->name);
        row->figures[0] = (double)totals[id].self / (double)series->weight;
        row->figures[1] = (double)totals[id].total / (double)series->weight;
    }
    for (size_t i = 1; i < series->tree.nodes.count; i++) {
        const struct node *node = &series->tree.nodes.items[i];
        if (outermost[i] && node->parent && weights[i])
            add_share(panel_detail(panel, &panel->rows.items[rows[node->function]]),
                      function_at(functions, series->tree.nodes.items[node->parent].function)->name,
                      (double)weights[i] / (double)totals[node->function].total);
    }
    free(rows);
    free(totals);
    free(outermost);
    free(weights);
}

static void add_classes(struct panel *panel, const struct profile *profile,
                        const struct series *series)
{
    struct groups groups = series_groups(profile, series, group_by_class, NULL);
    for (const struct group *group = groups.items; group && group < groups.items + groups.count;
         group++) {
        struct row *row = panel_add(panel, group->name);
        row->figures[0] = per_second(profile, (double)group->weight);
        row->figures[1] = per_second(profile, (double)group->sums[0]);
    }
    for (size_t i = 0; i < series->cells.count; i++) {
        const struct cell *cell = &series->cells.items[i];
        const char *name = group_by_class(profile, series, cell, NULL);
        struct row *row = name ? (struct row *)panel_find(panel, name) : NULL;
        uint32_t site = series->tree.nodes.items[cell->node].parent;
        if (row && site && row->figures[0] > 0)
            add_share(
                panel_detail(panel, row),
                function_at(&profile->functions, series->tree.nodes.items[site].function)->name,
                per_second(profile, (double)cell->weight) / row->figures[0]);
    }
    free(groups.items);
}

/* Waits end in the same few frames of the JDK's, which say less than the one that called them. */
static const char *telling_frame(struct profile *profile, const struct roll_entry *entry)
{
    const char *innermost = NULL;
    for (size_t i = entry->frames.count; i-- > 0;) {
        const struct function *function = function_at(
            &profile->functions, function_of_frame(&profile->functions, entry->frames.items[i]));
        if (!innermost && function->kind != FRAME_MARKER)
            innermost = function->name + function->class_at;
        bool is_plumbing = !function->method_at || !strncmp(function->name, "java.", 5) ||
                           !strncmp(function->name, "jdk.", 4) ||
                           !strncmp(function->name, "sun.", 4);
        if (!is_plumbing)
            return function->name + function->class_at;
    }
    return innermost;
}

/* Thousands of threads wait at a few stacks, and share their tables. `stacks` has one for each. */
static void add_stack(struct panel *panel, struct row *row, struct functions *functions,
                      const struct roll_entry *entry, struct intern *stacks)
{
    size_t depth = entry->frames.count;
    uint32_t *ids = allocate(depth, sizeof *ids);
    for (size_t at = 0; at < depth; at++)
        ids[at] = function_of_frame(functions, entry->frames.items[depth - 1 - at]);
    uint32_t stack = intern_add(stacks, ids, depth * sizeof *ids);
    must(stack);
    if (stack <= panel->details.count)
        row->detail = panel->details.items[stack - 1];
    else
        for (size_t at = 0; at < depth; at++)
            panel_add(panel_detail(panel, row), function_at(functions, ids[at])->name);
    free(ids);
}

static void add_threads(struct panel *panel, struct profile *profile, const struct roll *roll)
{
    struct intern stacks = {0};
    for (size_t i = 0; i < roll->entries.count; i++) {
        const struct roll_entry *entry = &roll->entries.items[i];
        struct row *row = panel_add(panel, thread_name(profile->catalog, entry->thread));
        row->figures[0] = per_second(profile, (double)entry->cpu_ns) / SECOND;
        row->figures[1] = per_second(profile, (double)entry->allocated_bytes);
        const char *frame = telling_frame(profile, entry);
        must((row->state = strdup(entry->state)) &&
             (!frame || asprintf(&row->note, "in %s", frame) >= 0));
        if (entry->frames.count)
            add_stack(panel, row, &profile->functions, entry, &stacks);
    }
    intern_free(&stacks);
}

static void add_traced(struct panel *panel, const struct profile *profile)
{
    for (size_t i = 1; i < profile->calls.methods.count; i++) {
        const struct call_figures *figures = &profile->calls.methods.items[i].figures;
        if (!figures->calls)
            continue;
        struct row *row = panel_add(panel, profile->calls.methods.items[i].name);
        const double values[] = {per_second(profile, (double)figures->total_ns),
                                 (double)figures->calls, (double)figures->threw,
                                 (double)calls_percentile_ns(figures, 0.5),
                                 (double)calls_percentile_ns(figures, 0.99)};
        memcpy(row->figures, values, sizeof values);
        for (size_t at = 0; at < figures->exceptions.count; at++)
            add_share(panel_detail(panel, row), figures->exceptions.items[at].class_name,
                      (double)figures->exceptions.items[at].count);
    }
}

static struct amount rate_of(const struct profile *profile, const char *event, enum field_kind unit)
{
    const struct series *series = profile_series(profile, event);
    return series ? amount_of(per_second(profile, (double)series->weight), unit)
                  : (struct amount){"?"};
}

static void write_header(FILE *file, const struct profile *profile, const struct readings *readings)
{
    const uint64_t *values = readings->values;
    double cpu_ns = (double)profile_counter(profile, "process.cpu_ns"),
           cost_ns = (double)profile_counter(profile, "cost_ns");
    const struct event_log none = {0}, *pauses = profile_log(profile, "gc");
    pauses = pauses ? pauses : &none;
    time_t end = profile->end_ns / SECOND;
    char clock[16];
    strftime(clock, sizeof clock, "%T", localtime_r(&end, &(struct tm){0}));

    text_print(file, "", profile_title(profile), "");
    fprintf(file, ", %s up to %s\n", amount_of((double)profile->recorded_ns, FIELD_DURATION).text,
            clock);
    fprintf(file, "CPU %.0f%%   threads %s   classes %s   locks %s/s   our cost %.2f%% of a core\n",
            100 * per_second(profile, cpu_ns) / SECOND,
            amount_of((double)values[READING_THREADS], FIELD_COUNT).text,
            amount_of((double)values[READING_CLASSES], FIELD_COUNT).text,
            rate_of(profile, "lock", FIELD_DURATION).text,
            100 * per_second(profile, cost_ns) / SECOND);
    fprintf(file, "Heap %s of %s   allocating %s/s   GC %.1f%%",
            amount_of((double)values[READING_HEAP_USED], FIELD_BYTES).text,
            amount_of((double)values[READING_HEAP_MAX], FIELD_BYTES).text,
            rate_of(profile, "alloc", FIELD_BYTES).text,
            100 * per_second(profile, (double)pauses->total_ns) / SECOND);
    if (pauses->count)
        fprintf(file, ", longest %s", amount_of((double)pauses->max_ns, FIELD_DURATION).text);
    fputc('\n', file);
    report_warnings(file, profile);
}

void snapshot_take(struct snapshot *snapshot, struct profile *profile,
                   const struct readings *readings, const struct roll *roll)
{
    snapshot_free(snapshot);
    size_t size;
    FILE *header = open_memstream(&snapshot->header, &size);
    must(header);
    write_header(header, profile, readings);
    must(fclose(header) == 0);

    struct panel *panels = snapshot->panels;
    for (int id = 0; id < PANEL_COUNT; id++)
        panels[id].type = &panel_types[id];
    const struct series *series;
    if ((series = profile_series(profile, "cpu")))
        add_methods(&panels[PANEL_METHODS], profile, series);
    if ((series = profile_series(profile, "alloc")))
        add_classes(&panels[PANEL_ALLOCATIONS], profile, series);
    if ((series = profile_series(profile, "lock")))
        add_classes(&panels[PANEL_LOCKS], profile, series);
    add_threads(&panels[PANEL_THREADS], profile, roll);
    add_traced(&panels[PANEL_TRACED], profile);
}

void snapshot_print(const struct snapshot *snapshot, size_t rows, FILE *file)
{
    fputs(snapshot->header, file);
    for (const struct panel *panel = snapshot->panels; panel < snapshot->panels + PANEL_COUNT;
         panel++) {
        struct panel_view view = panel_view(panel, 0, "");
        view.count = view.count < rows ? view.count : rows;
        if (view.count)
            panel_write(panel, view, 0, 0, file);
        free((void *)view.items);
    }
    fputc('\n', file);
}

void snapshot_free(struct snapshot *snapshot)
{
    free(snapshot->header);
    snapshot->header = NULL;
    for (int id = 0; id < PANEL_COUNT; id++)
        panel_free(&snapshot->panels[id]);
}
