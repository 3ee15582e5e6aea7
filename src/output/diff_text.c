#include "output/diff_text.h"

#include "output/report.h"
#include "output/table.h"
#include "output/text.h"

static void write_side(FILE *file, const char *title, const struct profile *profile,
                       const struct series *series)
{
    text_print(file, title, profile_title(profile), ", ");
    if (profile->recorded_ns)
        fprintf(file, "%s, ", amount_of((double)profile->recorded_ns, FIELD_DURATION).text);
    report_series_line(file, profile, series);
    fputc('\n', file);
    report_warnings(file, profile);
}

static void add_row(struct table *table, const struct diff *diff, const struct change *change,
                    uint32_t function)
{
    char text[64];
    snprintf(text, sizeof text, "%s%+.2f%%", change_is_real(change) ? "" : "~",
             change_percent(diff, change));
    table_figure(table, text);
    snprintf(text, sizeof text, "%.2f%%", 100 * change->noise / diff->nodes[0].before);
    table_figure(table, text);
    table_figure(table, amount_of(change->before, diff->before_series->unit).text);
    table_figure(table, amount_of(change->after, diff->before_series->unit).text);
    snprintf(text, sizeof text, "x%.2f", change->before > 0 ? change->after / change->before : 0);
    table_figure(table, change->before <= 0 ? "new" : change->after <= 0 ? "gone" : text);
    table_name(table, function_at(&diff->functions, function)->name);
}

static size_t write_selves(FILE *file, const struct diff *diff, size_t rows, bool with_noise)
{
    struct table table = {0};
    size_t shown = 0;
    size_t real = 0;
    size_t grown = 0;
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct change *change = &diff->changes.items[i].self;
        real += change_is_real(change);
        grown += change_is_real(change) && change->after > change->before;
    }
    /* A long list of growth leaves half the rows to what shrank. */
    size_t shrunk_rows = real - grown < rows / 2 ? real - grown : rows / 2;
    for (size_t i = 0; i < (with_noise ? diff->changes.count : real) && shown < rows; i++) {
        const struct function_change *change = &diff->changes.items[i];
        if ((i < grown && i >= rows - shrunk_rows) || change->self.before + change->self.after <= 0)
            continue;
        if (!shown++)
            table_heading(&table, "Change\tNoise\tBefore\tAfter\tRatio\tMethod, by self");
        add_row(&table, diff, &change->self, change->function);
    }
    if (shown)
        table_write(&table, file);
    if (real > shown)
        fprintf(file, "  and %zu more; --limit 0 shows all\n", real - shown);
    return real;
}

static int compare_totals(const void *left_change, const void *right_change)
{
    const struct function_change *left = left_change;
    const struct function_change *right = right_change;
    int order =
        ORDER(right->total.after - right->total.before, left->total.after - left->total.before);
    return order ? order : ORDER(right->function, left->function);
}

/* Methods whose callees grew together, though perhaps none of them enough to stand out. */
static size_t write_totals(FILE *file, const struct diff *diff, size_t rows)
{
    ARRAY(struct function_change) grown = {0};
    for (size_t i = 0; i < diff->changes.count; i++) {
        struct function_change change = diff->changes.items[i];
        if (change_is_real(&change.total) && !change_is_real(&change.self))
            must(array_push(&grown, change));
    }
    size_t count = grown.count;
    array_sort(&grown, compare_totals);
    struct table table = {0};
    if (count)
        table_heading(&table, "Change\tNoise\tBefore\tAfter\tRatio\tMethod, with what it calls");
    for (size_t i = 0; i < count && i < rows; i++)
        add_row(&table, diff, &grown.items[i].total, grown.items[i].function);
    if (count)
        table_write(&table, file);
    array_free(&grown);
    return count;
}

void diff_write_text(FILE *file, const struct diff *diff, size_t rows, bool with_noise)
{
    write_side(file, "Before  ", diff->before, diff->before_series);
    write_side(file, "After   ", diff->after, diff->after_series);
    if (diff->by_share)
        fputs("Scaled to equal totals.", file);
    else
        fprintf(file, "%s %+.2f%%%s.",
                diff->scaling == SCALE_BY_DURATION
                    ? "Scaled to equal durations, the total changed by"
                    : "The total changed by",
                change_percent(diff, &diff->nodes[0]),
                change_is_real(&diff->nodes[0]) ? "" : ", within noise");
    fputs("\nChanges are shares of the total before.\n", file);
    size_t real = write_selves(file, diff, rows, with_noise);
    real += write_totals(file, diff, rows / 2 + rows % 2);
    if (!real)
        fputs("\nNo method changed by more than sampling noise.\n", file);
}
