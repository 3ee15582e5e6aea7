#include "model/diff.h"

#include "model/noise.h"
#include "model/slice.h"
#include "model/totals.h"

#include <math.h>
#include <string.h>

enum {
    BEFORE,
    AFTER,
    SIDE_COUNT
};

enum {
    WELL_SAMPLED = 30, /* samples */
    LEAST_ALIKE = 3    /* methods */
};

const struct needs diff_needs = {.stable_names = true, .moments = 1 << 20};

struct side {
    const struct profile *profile;
    const struct series *series;
    uint32_t *nodes; /* by the series' node: the diff's */
    double grain;    /* of all its samples */
};

/* The figures that are compared stand in one row: each node's total, then each function's self and
 * total. */
struct comparison {
    struct diff *diff;
    struct side sides[SIDE_COUNT];
    bool *outermost;
    size_t figure_count, compared_nodes;
    uint64_t *figures; /* of one side, or of one slice of it */
    double node_deviations, function_deviations;
};

static struct change *change_at(struct diff *diff, size_t figure)
{
    if (figure < diff->tree.nodes.count)
        return &diff->nodes[figure];
    figure -= diff->tree.nodes.count;
    struct function_change *function = &diff->changes.items[figure / 2];
    return figure % 2 ? &function->total : &function->self;
}

static size_t next_figure(const struct comparison *comparison, size_t figure)
{
    return figure + 1 == comparison->compared_nodes ? comparison->diff->tree.nodes.count
                                                    : figure + 1;
}

static double deviations_at(const struct comparison *comparison, size_t figure)
{
    return figure && figure < comparison->diff->tree.nodes.count ? comparison->node_deviations
                                                                 : comparison->function_deviations;
}

/* Turns each node's own value, at the start of the figures, into a value for each figure. */
static void complete_figures(const struct comparison *comparison)
{
    const struct diff *diff = comparison->diff;
    uint64_t *figures = comparison->figures;
    size_t node_count = diff->tree.nodes.count;
    struct function_total *totals =
        function_totals(&diff->tree, &diff->functions, comparison->outermost, figures);
    for (size_t i = 0; i < diff->changes.count; i++) {
        figures[node_count + 2 * i] = totals[i].self;
        figures[node_count + 2 * i + 1] = totals[i].total;
    }
    free(totals);
}

static void merge_tree(struct diff *diff, struct side *side)
{
    const struct functions *functions = &side->profile->functions;
    const struct tree *tree = &side->series->tree;
    uint32_t *merged = allocate(functions->list.count, sizeof *merged);
    side->nodes = allocate(tree->nodes.count, sizeof *side->nodes);
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const struct node *node = &tree->nodes.items[i];
        uint32_t *function = &merged[node->function];
        if (!*function)
            *function = functions_add(&diff->functions, *function_at(functions, node->function));
        side->nodes[i] = tree_child(&diff->tree, side->nodes[node->parent], *function);
        diff->tree.nodes.items[side->nodes[i]].kinds |= node->kinds;
    }
    free(merged);
    double squares = 0;
    for (size_t i = 0; i < side->series->cells.count; i++)
        squares += side->series->cells.items[i].weight_squares;
    side->grain = side->series->weight ? squares / (double)side->series->weight
                                       : (double)side->series->period;
}

/* Variances are summed as whole numbers too, in this unit. */
static double variance_unit(const struct side *side)
{
    return fmax(side->grain * (double)side->series->weight, 1) / 0x1p60;
}

static void clear_figures(const struct comparison *comparison)
{
    memset(comparison->figures, 0, comparison->figure_count * sizeof *comparison->figures);
}

static void sum_cells(const struct comparison *comparison, const struct side *side, bool variances)
{
    double unit = variance_unit(side);
    clear_figures(comparison);
    for (size_t i = 0; i < side->series->cells.count; i++) {
        const struct cell *cell = &side->series->cells.items[i];
        comparison->figures[side->nodes[cell->node]] +=
            variances ? (uint64_t)fmin(cell->weight_squares / unit, 0x1p60) : cell->weight;
    }
    complete_figures(comparison);
}

static struct observation observe(const struct side *side, double weight, double variance)
{
    return (struct observation){weight,
                                weight > 0 ? variance * variance_unit(side) / weight : side->grain};
}

/* Until the last pass, a change holds both weights unscaled, and as its noise the first variance.
 */
static void compare_counts(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    const struct side *before = &comparison->sides[BEFORE], *after = &comparison->sides[AFTER];
    const uint64_t *figures = comparison->figures;
    size_t end = comparison->figure_count;
    sum_cells(comparison, before, false);
    for (size_t i = 0; i < end; i = next_figure(comparison, i))
        change_at(diff, i)->before = (double)figures[i];
    sum_cells(comparison, after, false);
    for (size_t i = 0; i < end; i = next_figure(comparison, i))
        change_at(diff, i)->after = (double)figures[i];
    sum_cells(comparison, before, true);
    for (size_t i = 0; i < end; i = next_figure(comparison, i))
        change_at(diff, i)->noise = (double)figures[i];
    sum_cells(comparison, after, true);
    for (size_t i = 0; i < end; i = next_figure(comparison, i)) {
        struct change *change = change_at(diff, i);
        change->noise = noise_of_counting(observe(before, change->before, change->noise),
                                          observe(after, change->after, (double)figures[i]),
                                          diff->scale, deviations_at(comparison, i));
        change->after *= diff->scale;
    }
}

static void sum_slice(struct slice *slice, const struct side *side, int number)
{
    const struct profile *profile = side->profile;
    int64_t slice_ns = (profile->end_ns - profile->start_ns) / NOISE_SLICES;
    int64_t from_ns = profile->start_ns + number * slice_ns;
    for (size_t i = 0; i < side->series->timeline.moments.count; i++) {
        const struct moment *moment = &side->series->timeline.moments.items[i];
        if (moment->time_ns >= from_ns && moment->time_ns < from_ns + slice_ns)
            slice_add(slice, side->nodes[side->series->cells.items[moment->cell].node],
                      moment->weight);
    }
    slice_complete(slice);
}

struct suspect {
    size_t figure;
    double slices[SIDE_COUNT][NOISE_SLICES];
};

/* A change that counting cannot explain may still lie within how each profile varies over time. */
static void allow_for_bursts(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    ARRAY(struct suspect) suspects = {0};
    for (size_t i = 0; i < comparison->figure_count; i = next_figure(comparison, i))
        if (change_is_real(change_at(diff, i)))
            must(array_push(&suspects, (struct suspect){.figure = i}));
    if (!suspects.count)
        return;
    uint64_t *figures = comparison->figures;
    clear_figures(comparison);
    struct slice slice = {&diff->tree, comparison->outermost, figures,
                          .by_function = figures + diff->tree.nodes.count};
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (int number = 0; number < NOISE_SLICES; number++) {
            sum_slice(&slice, &comparison->sides[side], number);
            /* Shares do not move when a whole slice is busier than another. */
            double mean = (double)comparison->sides[side].series->weight / NOISE_SLICES;
            double scale = diff->by_share && figures[0] ? mean / (double)figures[0] : 1;
            for (size_t i = 0; i < suspects.count; i++)
                suspects.items[i].slices[side][number] =
                    scale * (double)figures[suspects.items[i].figure];
            slice_clear(&slice);
        }
    }
    slice_free(&slice);
    for (size_t i = 0; i < suspects.count; i++) {
        const struct suspect *suspect = &suspects.items[i];
        double variance =
            noise_variance_of_slices(suspect->slices[BEFORE]) +
            noise_variance_of_slices(suspect->slices[AFTER]) * diff->scale * diff->scale;
        struct change *change = change_at(diff, suspect->figure);
        change->noise =
            fmax(change->noise, deviations_at(comparison, suspect->figure) * sqrt(variance));
    }
    array_free(&suspects);
}

static int standing(const struct change *change)
{
    return change_is_real(change) ? change->after < change->before : 2;
}

static int compare_changes(const void *left_change, const void *right_change)
{
    const struct function_change *left = left_change;
    const struct function_change *right = right_change;
    if (standing(&left->self) != standing(&right->self))
        return standing(&left->self) - standing(&right->self);
    int order = ORDER(fabs(right->self.after - right->self.before),
                      fabs(left->self.after - left->self.before));
    return order ? order : ORDER(left->function, right->function);
}

/* Whether the typical well-sampled method changed by at least half as much as the total did. */
static bool moved_together(const struct comparison *comparison)
{
    const struct diff *diff = comparison->diff;
    double whole = log(diff->nodes[0].after / diff->nodes[0].before);
    double least = WELL_SAMPLED * fmax(comparison->sides[BEFORE].grain,
                                       diff->scale * comparison->sides[AFTER].grain);
    size_t count = 0;
    size_t alike = 0;
    for (size_t i = 1; i < diff->changes.count; i++) {
        const struct change *self = &diff->changes.items[i].self;
        if (fmin(self->before, self->after) >= least) {
            count++;
            alike += log(self->after / self->before) / whole >= 0.5;
        }
    }
    return alike >= LEAST_ALIKE && 2 * alike > count;
}

static bool choose_series(struct diff *diff, struct error *error)
{
    for (size_t i = 0; i < diff->before->series.count; i++) {
        diff->before_series = diff->before->series.items[i];
        diff->after_series = profile_series(diff->after, diff->before_series->name);
        if (diff->before_series->weight && diff->after_series && diff->after_series->weight)
            return true;
    }
    return error_set(error, "there is nothing to compare: no event has samples on both sides%s.",
                     selection_narrows(diff->before->selection) ? " within the selection" : "");
}

static bool choose_scale(struct diff *diff, enum diff_scaling scaling, struct error *error)
{
    bool same_unit = diff->before_series->unit == diff->after_series->unit;
    bool timed = diff->before->recorded_ns && diff->after->recorded_ns;
    if (scaling == SCALE_USUAL && same_unit && strcmp(diff->before_series->name, "live") == 0)
        scaling = SCALE_NOT;
    if (scaling == SCALE_USUAL)
        scaling = same_unit && timed ? SCALE_BY_DURATION : SCALE_BY_SHARE;
    if (scaling != SCALE_BY_SHARE && (!same_unit || (scaling == SCALE_BY_DURATION && !timed)))
        return error_set(error, "these inputs %s, so only their shares can be compared.",
                         same_unit ? "do not both say how long they ran"
                                   : "count in different units");
    diff->scaling = scaling;
    diff->by_share = scaling == SCALE_BY_SHARE;
    diff->scale = 1;
    if (scaling == SCALE_BY_SHARE)
        diff->scale = (double)diff->before_series->weight / (double)diff->after_series->weight;
    if (scaling == SCALE_BY_DURATION)
        diff->scale = (double)diff->before->recorded_ns / (double)diff->after->recorded_ns;
    return true;
}

bool diff_compare(struct diff *diff, const struct profile *before, const struct profile *after,
                  enum diff_scaling scaling, bool by_node, struct error *error)
{
    *diff = (struct diff){.before = before, .after = after};
    if (!choose_series(diff, error) || !choose_scale(diff, scaling, error))
        return false;
    struct comparison comparison = {
        .diff = diff,
        .sides = {{before, diff->before_series, NULL, 0}, {after, diff->after_series, NULL, 0}}};
    diff->functions.naming = before->functions.naming;
    tree_init(&diff->tree);
    merge_tree(diff, &comparison.sides[BEFORE]);
    merge_tree(diff, &comparison.sides[AFTER]);
    comparison.compared_nodes = by_node ? diff->tree.nodes.count : 1;
    diff->nodes = allocate(comparison.compared_nodes, sizeof *diff->nodes);
    array_extend(&diff->changes, diff->functions.list.count);
    for (uint32_t i = 0; i < diff->changes.count; i++)
        diff->changes.items[i].function = i;
    comparison.outermost = tree_outermost(&diff->tree, &diff->functions);
    comparison.figure_count = diff->tree.nodes.count + 2 * diff->changes.count;
    comparison.figures = allocate(comparison.figure_count, sizeof *comparison.figures);
    comparison.node_deviations = noise_deviations(diff->tree.nodes.count);
    comparison.function_deviations = noise_deviations(diff->changes.count);
    compare_counts(&comparison);
    diff->moved_together = scaling == SCALE_USUAL && diff->scaling == SCALE_BY_DURATION &&
                           change_is_real(diff->nodes) && moved_together(&comparison);
    allow_for_bursts(&comparison);
    diff->whole = diff->nodes[0];
    if (diff->moved_together && choose_scale(diff, SCALE_BY_SHARE, error)) {
        compare_counts(&comparison);
        allow_for_bursts(&comparison);
    }
    diff->changes.items[0] = diff->changes.items[--diff->changes.count]; /* no function has id 0 */
    array_sort(&diff->changes, compare_changes);
    free(comparison.figures);
    free(comparison.outermost);
    free(comparison.sides[BEFORE].nodes);
    free(comparison.sides[AFTER].nodes);
    return true;
}

void diff_free(struct diff *diff)
{
    functions_free(&diff->functions);
    tree_free(&diff->tree);
    free(diff->nodes);
    array_free(&diff->changes);
}
