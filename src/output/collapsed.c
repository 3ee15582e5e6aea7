/* Collapsed stacks, as flamegraph.pl reads them: "root;caller;leaf COUNT". */
#include "model/totals.h"
#include "output/format.h"
#include "output/names.h"
#include "output/text.h"

/* What the numbers count: nanoseconds or bytes, periods, or else samples. */
static uint64_t *self_values(const struct profile *profile, const struct series *series,
                             uint64_t *divisor)
{
    bool exact = profile->selection->total;
    *divisor = !exact && series->period ? series->period : 1;
    if (exact || series->period || series->unit == FIELD_COUNT)
        return series_self_weights(series);
    uint64_t *samples = allocate(series->tree.nodes.count, sizeof *samples);
    for (size_t i = 0; i < series->cells.count; i++)
        samples[series->cells.items[i].node] += series->cells.items[i].samples;
    return samples;
}

static void write_stacks(FILE *file, const struct profile *profile, const struct series *series)
{
    uint64_t divisor;
    uint64_t *values = self_values(profile, series, &divisor);
    uint32_t *order = tree_order(&series->tree, &profile->functions);
    struct names names = {&profile->functions, .escape = text_collapsed};
    struct buffer path = {0};
    struct buffer out = {0};
    ARRAY(size_t) path_sizes = {0}; /* by depth */
    /* What rounding leaves is carried to the next line, so every subtree is right to within one. */
    uint64_t carried = divisor / 2;
    for (size_t i = 1; i < series->tree.nodes.count && !ferror(file); i++) {
        const struct node *node = &series->tree.nodes.items[order[i]];
        array_extend(&path_sizes, (size_t)node->depth + 1);
        path.size = path_sizes.items[node->depth - 1];
        if (node->parent)
            buffer_byte(&path, ';');
        names_append(&names, &path, node->function);
        path_sizes.items[node->depth] = path.size;
        carried += values[order[i]];
        if (carried < divisor)
            continue;
        buffer_append(&out, path.bytes, path.size);
        buffer_byte(&out, ' ');
        text_number(&out, carried / divisor);
        buffer_byte(&out, '\n');
        carried %= divisor;
        text_drain(&out, file);
    }
    must(!path.failed);
    text_flush(&out, file);
    array_free(&path_sizes);
    buffer_free(&out);
    buffer_free(&path);
    names_free(&names);
    free(order);
    free(values);
}

static bool finish(struct output *output, struct error *error)
{
    (void)error;
    const struct series *series = profile_main_series(output->profile);
    if (series)
        write_stacks(output->file, output->profile, series);
    return true;
}

const struct format format_collapsed = {
    .name = "collapsed",
    .summary = "a line for each stack, as flamegraph.pl reads them",
    .extensions = {".collapsed", ".folded", ".txt"},
    .one_event = true,
    .finish = finish,
};
