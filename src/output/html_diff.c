#include "output/html.h"
#include "output/html_parts.h"

#include <math.h>

/* Tables hold whole numbers, so weights are given in parts of this many to the whole. */
#define WHOLE 1e9

enum {
    CHANGE_COLUMNS = 3
};

static void put_change(int64_t row[CHANGE_COLUMNS], const struct change *change, double scale)
{
    row[0] = llround(change->before * scale);
    row[1] = llround(change->after * scale);
    row[2] = change_is_real(change);
}

/* A node with the same weights as its parent, as most have, gets no row. */
static void write_node_changes(struct page *page, const struct diff *diff, double scale)
{
    uint32_t *places = html_write_tree(page, "diff", &diff->tree, &diff->functions);
    page_table_begin(page, "diff", "totals");
    for (size_t id = 0; id < diff->tree.nodes.count; id++) {
        const struct change *own = &diff->nodes[id];
        const struct change *above = &diff->nodes[diff->tree.nodes.items[id].parent];
        if (id && own->before == above->before && own->after == above->after)
            continue;
        int64_t row[1 + CHANGE_COLUMNS] = {places[id]};
        put_change(row + 1, own, scale);
        page_table_row(page, row, COUNT_OF(row));
    }
    page_table_end(page);
    free(places);
}

static void write_function_changes(struct page *page, const struct diff *diff, double scale)
{
    page_table_begin(page, "diff", "changes");
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct function_change *change = &diff->changes.items[i];
        int64_t row[1 + 2 * CHANGE_COLUMNS] = {change->function};
        put_change(row + 1, &change->self, scale);
        put_change(row + 1 + CHANGE_COLUMNS, &change->total, scale);
        page_table_row(page, row, COUNT_OF(row));
    }
    page_table_end(page);
}

static json_t *side_summary(const struct profile *profile, const struct series *series)
{
    json_t *summary = html_summary(profile);
    page_set(summary, "events", json_pack("[o]", html_series_summary(profile, series)));
    return summary;
}

bool html_write_diff(FILE *file, const struct diff *diff, struct error *error)
{
    (void)error;
    double whole = diff->nodes[0].before > 0 ? diff->nodes[0].before : diff->nodes[0].after;
    double scale = whole > 0 ? WHOLE / whole : 0;
    struct page page;
    page_begin(&page, file);
    page_set(page.data, "summaries",
             json_pack("[oo]", side_summary(diff->before, diff->before_series),
                       side_summary(diff->after, diff->after_series)));
    page_set(page.data, "diff",
             json_pack("{sf sb sb}", "whole", WHOLE, "by_share", diff->by_share, "by_duration",
                       diff->scaling == SCALE_BY_DURATION));
    page_write_functions(&page, &diff->functions);
    write_node_changes(&page, diff, scale);
    write_function_changes(&page, diff, scale);
    page_end(&page);
    return true;
}
