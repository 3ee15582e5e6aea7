#include "model/call_edges.h"
#include "model/layout.h"
#include "model/memory.h"
#include "output/calls.h"
#include "output/report.h"
#include "output/table.h"
#include "output/text.h"
#include "schema/event_types.h"

#include <string.h>

#define FIGURE_TITLES "Calls\tThrew\tTotal\tSelf\tp50\tp99\tp99.9\tMax\t"

enum {
    TREE_ROWS_PER_ROW = 4,
    SHOWN_EXCEPTIONS = 3
};

static void add_count(struct table *table, uint64_t count)
{
    table_figure(table, amount_of((double)count, FIELD_COUNT).text);
}

static void add_time(struct table *table, uint64_t time_ns)
{
    table_figure(table, amount_of((double)time_ns, FIELD_DURATION).text);
}

static void end_row(struct table *table, struct buffer *name)
{
    table_name(table, buffer_string(name));
    buffer_free(name);
}

static void add_row(struct table *table, uint32_t indent, const char *method,
                    const struct call_figures *figures)
{
    const uint64_t times_ns[] = {figures->total_ns,
                                 figures->self_ns,
                                 calls_percentile_ns(figures, 0.5),
                                 calls_percentile_ns(figures, 0.99),
                                 calls_percentile_ns(figures, 0.999),
                                 figures->max_ns};
    add_count(table, figures->calls);
    add_count(table, figures->threw);
    for (size_t i = 0; i < COUNT_OF(times_ns); i++)
        if (figures->calls)
            add_time(table, times_ns[i]);
        else
            table_figure(table, "-");
    struct buffer name = {0};
    buffer_printf(&name, "%*s%s", 2 * (int)indent, "", method);
    for (size_t i = 0; i < figures->exceptions.count && i < SHOWN_EXCEPTIONS; i++)
        buffer_printf(&name, "%s%s %s", i ? ", " : "  threw ",
                      amount_of((double)figures->exceptions.items[i].count, FIELD_COUNT).text,
                      figures->exceptions.items[i].class_name);
    buffer_text(&name, figures->exceptions.count > SHOWN_EXCEPTIONS ? ", ..." : "");
    end_row(table, &name);
}

static void say_rest(FILE *file, size_t shown, size_t count)
{
    if (shown < count)
        fprintf(file, "  and %zu more; --limit 0 shows all\n", count - shown);
}

static void end_table(FILE *file, struct table *table, size_t shown, size_t count)
{
    if (count)
        table_write(table, file);
    buffer_free(&table->cells);
    say_rest(file, shown, count);
}

static int greater_first(const void *left, const void *right)
{
    uint64_t first = *(const uint64_t *)left, second = *(const uint64_t *)right;
    return (first < second) - (first > second);
}

static size_t add_children(struct table *table, const struct calls *calls, uint32_t parent,
                           const uint64_t *weights, uint64_t least_weight)
{
    size_t shown = 0;
    const struct call_node *nodes = calls->nodes.items;
    for (uint32_t id = nodes[parent].first_child; id; id = nodes[id].next_sibling) {
        if (weights[id] < least_weight)
            continue;
        add_row(table, nodes[id].depth - 1, calls->methods.items[nodes[id].method].name,
                &nodes[id].figures);
        shown += 1 + add_children(table, calls, id, weights, least_weight);
    }
    return shown;
}

/* A node weighs at least as much as any below it, so the heaviest nodes form a tree. */
static void write_tree(FILE *file, const struct calls *calls, size_t rows)
{
    size_t count = calls->nodes.count;
    if (count < 2)
        return;
    uint64_t *weights = allocate(2 * count, sizeof *weights), *sorted = weights + count;
    for (size_t id = count - 1; id; id--) {
        const struct call_node *node = &calls->nodes.items[id];
        if (weights[id] < node->figures.total_ns)
            weights[id] = node->figures.total_ns;
        if (weights[node->parent] < weights[id])
            weights[node->parent] = weights[id];
        sorted[id] = weights[id];
    }
    qsort(sorted, count, sizeof *sorted, greater_first);
    uint64_t least = rows < count / TREE_ROWS_PER_ROW ? sorted[rows * TREE_ROWS_PER_ROW - 1] : 0;
    struct table table = {0};
    table_heading(&table, FIGURE_TITLES "Call tree");
    end_table(file, &table, add_children(&table, calls, 0, weights, least), count - 1);
    free(weights);
}

static void write_methods(FILE *file, const struct calls *calls, size_t rows)
{
    size_t count, called = 0;
    uint32_t *ids = calls_ranking(calls, &count);
    struct table table = {0};
    table_heading(&table, FIGURE_TITLES "Method");
    for (size_t i = 0; i < count; i++) {
        const struct traced_method *method = &calls->methods.items[ids[i]];
        if (method->figures.calls && called++ < rows)
            add_row(&table, 0, method->name, &method->figures);
    }
    end_table(file, &table, rows, called);
    free(ids);
}

static void write_edges(FILE *file, const struct calls *calls, size_t rows)
{
    struct call_edges edges = calls_edges(calls);
    struct table table = {0};
    table_heading(&table, "Calls\tThrew\tTotal\tCaller -> callee");
    for (size_t i = 0; i < edges.count && i < rows; i++) {
        const struct call_edge *edge = &edges.items[i];
        struct buffer name = {0};
        add_count(&table, edge->calls);
        add_count(&table, edge->threw);
        add_time(&table, edge->total_ns);
        buffer_printf(&name, "%s -> %s", calls->methods.items[edge->caller].name,
                      calls->methods.items[edge->callee].name);
        end_row(&table, &name);
    }
    end_table(file, &table, rows, edges.count);
    array_free(&edges);
}

static int slower_first(const void *left, const void *right, void *log)
{
    int field = ((const struct event_log *)log)->duration_field;
    return greater_first(&((const struct event *)left)->values[field].number,
                         &((const struct event *)right)->values[field].number);
}

static const char *text_of(const struct event *event, const char *name)
{
    int field = typed_field(event->type, name, FIELD_TEXT);
    return field < 0 ? "" : event->values[field].text;
}

static void write_slowest(FILE *file, const struct profile *profile)
{
    const struct event_log *log = profile_log(profile, event_types[EVENT_CALL].name);
    if (!log || !log->kept.count || log->duration_field < 0)
        return;
    struct event *events = allocate(log->kept.count, sizeof *events);
    memcpy(events, log->kept.items, log->kept.count * sizeof *events);
    qsort_r(events, log->kept.count, sizeof *events, slower_first, (void *)log);
    struct table table = {0};
    table_heading(&table, "Took\tBegan at\tSlowest calls");
    for (size_t i = 0; i < log->kept.count && i < profile->needs.kept_events; i++) {
        const char *threw = text_of(&events[i], "threw");
        struct buffer name = {0};
        add_time(&table, events[i].values[log->duration_field].number);
        buffer_printf(&name, "%.3f s",
                      ((double)events[i].time_ns - (double)profile->start_ns) / 1e9);
        table_figure(&table, buffer_string(&name));
        name.size = 0;
        buffer_printf(&name, "%s on %s%s%s", text_of(&events[i], "method"),
                      thread_name(profile->catalog, events[i].thread), *threw ? ", threw " : "",
                      threw);
        end_row(&table, &name);
    }
    table_write(&table, file);
    free(events);
}

/* What the figures leave out: first the methods with a reason, then those never called. */
static void write_remarks(FILE *file, const struct calls *calls, size_t rows, bool with_reason)
{
    size_t count = 0;
    for (size_t id = 1; id < calls->methods.count; id++) {
        const struct traced_method *method = &calls->methods.items[id];
        bool is_idle = !method->figures.calls && strcmp(method->state, TRACED_MATCHED) == 0;
        if (with_reason ? !*method->detail : *method->detail || !is_idle)
            continue;
        fputs(count ? "" : "\n", file);
        if (count++ >= rows)
            continue;
        text_print(file, "  ", method->name, ": ");
        text_print(file, "", method->state, with_reason ? "; " : "; no call of it ended");
        text_print(file, "", method->detail, "\n");
    }
    say_rest(file, rows, count);
}

void calls_write_text(FILE *file, const struct profile *profile, size_t rows)
{
    const struct calls *calls = &profile->calls;
    text_print(file, "", profile_title(profile), "");
    fprintf(file, ", %s\n", amount_of((double)profile_duration_ns(profile), FIELD_DURATION).text);
    for (size_t i = 0; i < calls->patterns.count; i++) {
        const struct traced_pattern *pattern = &calls->patterns.items[i];
        text_print(file, "trace=", pattern->text, "");
        fprintf(file, " matched %u method%s", pattern->matched, pattern->matched == 1 ? "" : "s");
        if (pattern->followed)
            fprintf(file, " and followed %u", pattern->followed);
        fputc('\n', file);
    }
    report_warnings(file, profile);
    write_tree(file, calls, rows);
    write_methods(file, calls, rows);
    write_edges(file, calls, rows);
    write_slowest(file, profile);
    write_remarks(file, calls, rows, true);
    write_remarks(file, calls, rows, false);
}
