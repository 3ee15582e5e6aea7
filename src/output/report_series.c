#include "output/report_series.h"

#include "model/idle.h"
#include "model/totals.h"
#include "output/table.h"
#include "output/text.h"

#include <inttypes.h>
#include <string.h>

enum {
    CALLERS_SHOWN = 3,
    MAX_LABEL_TABLES = 16
};

struct section {
    FILE *file;
    const struct profile *profile;
    const struct series *series;
    struct report_style style;
    struct table table;
};

static void add_weight(struct section *section, uint64_t weight)
{
    struct amount amount = amount_of((double)weight, section->series->unit);
    if (section->profile->selection->total)
        snprintf(amount.text, sizeof amount.text, "%" PRIu64, weight);
    table_share(&section->table, (double)weight, (double)section->series->weight);
    table_figure(&section->table, amount.text);
}

static int compare_totals(const void *left_total, const void *right_total, void *context)
{
    const struct function_total *left = left_total;
    const struct function_total *right = right_total;
    const struct section *section = context;
    if (left->self != right->self && (!section->style.by_total || left->total == right->total))
        return ORDER(right->self, left->self);
    if (left->total != right->total)
        return ORDER(right->total, left->total);
    const struct functions *functions = &section->profile->functions;
    return strcmp(function_at(functions, left->function)->name,
                  function_at(functions, right->function)->name);
}

/* Those that most often call the function where it is the leaf. */
static void add_callers(struct section *section, const struct callers *callers, uint32_t function)
{
    const struct functions *functions = &section->profile->functions;
    size_t first = 0;
    for (size_t end = callers->count; first < end;) {
        size_t middle = (first + end) / 2;
        if (callers->items[middle].leaf < function)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < callers->count && i < first + CALLERS_SHOWN; i++) {
        struct caller caller = callers->items[i];
        if (caller.leaf != function)
            break;
        add_weight(section, caller.weight);
        table_figure(&section->table, "");
        table_figure(&section->table, "");
        struct buffer name = {0};
        buffer_printf(&name, "  from %s", function_at(functions, caller.function)->name);
        table_name(&section->table, buffer_string(&name));
        buffer_free(&name);
    }
}

static void write_methods(struct section *section)
{
    const struct functions *functions = &section->profile->functions;
    uint64_t *self = series_self_weights(section->series);
    bool *outermost = tree_outermost(&section->series->tree, functions);
    struct function_total *totals =
        function_totals(&section->series->tree, functions, outermost, self);
    free(outermost);
    free(self);
    struct callers callers = {0};
    if (section->profile->selection->reverse)
        callers = series_callers(section->series);
    size_t count = 0;
    for (uint32_t id = 1; id < functions->list.count; id++)
        if (totals[id].total && function_at(functions, id)->kind != FUNCTION_CLASS)
            totals[count++] = totals[id];
    qsort_r(totals, count, sizeof *totals, compare_totals, section);
    table_heading(&section->table, "Self\t\tTotal\t\tMethod");
    for (size_t i = 0; i < count && i < section->style.rows; i++) {
        add_weight(section, totals[i].self);
        add_weight(section, totals[i].total);
        table_name(&section->table, function_at(functions, totals[i].function)->name);
        add_callers(section, &callers, totals[i].function);
    }
    table_write(&section->table, section->file);
    array_free(&callers);
    free(totals);
}

/* "count" is a total. Any other further number, such as "age_ns", is shown as a mean. */
static void add_sums(struct section *section, const struct group *group)
{
    for (uint32_t i = 0; i < section->series->sum_count; i++) {
        struct field_type field = section->series->sum_fields[i];
        bool is_total = field.kind == FIELD_COUNT;
        if (!group) {
            struct buffer title = {0};
            buffer_text(&title, is_total ? "" : "mean ");
            text_plain(&title, field.name);
            if (field.kind == FIELD_DURATION && title.size > 3 &&
                memcmp(title.bytes + title.size - 3, "_ns", 3) == 0)
                title.size -= 3;
            table_figure(&section->table, buffer_string(&title));
            buffer_free(&title);
            continue;
        }
        double divisor = is_total || !group->samples ? 1 : (double)group->samples;
        table_figure(&section->table, amount_of((double)group->sums[i] / divisor, field.kind).text);
    }
}

static void write_groups(struct section *section, const char *title, size_t least,
                         group_namer *namer, const void *argument)
{
    struct groups groups = series_groups(section->profile, section->series, namer, argument);
    if (groups.count >= least) {
        table_figure(&section->table, "Share");
        table_figure(&section->table, "");
        add_sums(section, NULL);
        table_name(&section->table, title);
        for (size_t i = 0; i < groups.count && i <= (section->style.rows - 1) / 2; i++) {
            add_weight(section, groups.items[i].weight);
            add_sums(section, &groups.items[i]);
            table_name(&section->table, groups.items[i].name);
        }
        table_write(&section->table, section->file);
    }
    array_free(&groups);
}

/* The innermost frame outside the JDK, where the application's own code stood. */
static const char *group_by_other_stack(const struct profile *profile, const struct series *series,
                                        const struct cell *cell, const void *argument)
{
    (void)series, (void)argument;
    const struct node *nodes = profile->stacks.nodes.items;
    const char *leaf = NULL;
    for (uint32_t at = profile_context(profile, cell->context)->other_stack; at;
         at = nodes[at].parent) {
        const struct function *function = function_at(&profile->functions, nodes[at].function);
        const char *name = function->name;
        if (function->method_at && strncmp(name, "java.", 5) != 0 &&
            strncmp(name, "jdk.", 4) != 0 && strncmp(name, "sun.", 4) != 0)
            return name;
        leaf = leaf ? leaf : name;
    }
    return leaf;
}

static void write_labels(struct section *section)
{
    const struct profile *profile = section->profile;
    struct texts keys = {0};
    for (uint32_t id = 1; id <= intern_count(&profile->contexts); id++) {
        size_t count;
        const struct label *labels =
            catalog_labels(profile->catalog, profile_context(profile, id)->labels, &count);
        for (size_t i = 0; i < count && keys.count < MAX_LABEL_TABLES; i++)
            texts_add_once(&keys, labels[i].key);
    }
    for (size_t i = 0; i < keys.count; i++) {
        bool of_process = strcmp(keys.items[i], "host") == 0 || strcmp(keys.items[i], "pid") == 0;
        write_groups(section, keys.items[i], of_process ? 2 : 1, group_by_label, keys.items[i]);
    }
    texts_free(&keys);
}

void report_series_tables(FILE *file, const struct profile *profile, const struct series *series,
                          struct report_style style)
{
    if (!series->weight)
        return;
    struct series busy = *series;
    size_t idle = series_fold_idle(&busy, profile);
    if (idle)
        fprintf(file, "Left out: %zu idle thread%s, with %s. --thread '*' shows them.\n", idle,
                idle == 1 ? "" : "s",
                amount_of((double)(series->weight - busy.weight), series->unit).text);
    struct section section = {file, profile, &busy, .style = style};
    write_methods(&section);
    write_groups(&section, "Class", 1, group_by_class, NULL);
    write_groups(&section, "Thread", 1, group_by_thread, NULL);
    write_labels(&section);
    write_groups(&section, "Held in", 1, group_by_other_stack, NULL);
    if (idle)
        array_free(&busy.cells);
}
