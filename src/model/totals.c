#include "model/totals.h"

#include <string.h>

uint64_t *series_self_weights(const struct series *series)
{
    uint64_t *weights = allocate(series->tree.nodes.count, sizeof *weights);
    for (size_t i = 0; i < series->cells.count; i++)
        weights[series->cells.items[i].node] += series->cells.items[i].weight;
    return weights;
}

bool *tree_outermost(const struct tree *tree, const struct functions *functions)
{
    uint32_t *order = tree_order(tree, functions);
    bool *outermost = allocate(tree->nodes.count, sizeof *outermost);
    /* A function is on the current path if its last outermost node still is. */
    uint32_t *last = allocate(functions->list.count, sizeof *last);
    ARRAY(uint32_t) path = {0};
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const struct node *node = &tree->nodes.items[order[i]];
        array_extend(&path, (size_t)node->depth + 1);
        path.items[node->depth] = order[i];
        uint32_t depth = tree->nodes.items[last[node->function]].depth;
        if (!depth || depth >= node->depth || path.items[depth] != last[node->function]) {
            outermost[order[i]] = true;
            last[node->function] = order[i];
        }
    }
    array_free(&path);
    free(last);
    free(order);
    return outermost;
}

struct function_total *function_totals(const struct tree *tree, const struct functions *functions,
                                       const bool *outermost, const uint64_t *self_by_node)
{
    struct function_total *totals = allocate(functions->list.count, sizeof *totals);
    for (uint32_t i = 0; i < functions->list.count; i++)
        totals[i].function = i;
    uint64_t *by_node = allocate(tree->nodes.count, sizeof *by_node);
    memcpy(by_node, self_by_node, tree->nodes.count * sizeof *by_node);
    tree_accumulate(tree, by_node);
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const struct node *node = &tree->nodes.items[i];
        totals[node->function].self += self_by_node[i];
        if (node->kinds & 1U << FUNCTION_CLASS)
            totals[tree->nodes.items[node->parent].function].self += self_by_node[i];
        if (outermost[i])
            totals[node->function].total += by_node[i];
    }
    free(by_node);
    return totals;
}

const char *group_by_thread(const struct profile *profile, const struct series *series,
                            const struct cell *cell, const void *argument)
{
    (void)series, (void)argument;
    uint32_t thread = profile_context(profile, cell->context)->thread;
    return thread ? thread_name(profile->catalog, thread) : NULL;
}

const char *group_by_class(const struct profile *profile, const struct series *series,
                           const struct cell *cell, const void *argument)
{
    (void)argument;
    const struct function *leaf =
        function_at(&profile->functions, series->tree.nodes.items[cell->node].function);
    return leaf->kind == FUNCTION_CLASS ? leaf->name : NULL;
}

const char *group_by_label(const struct profile *profile, const struct series *series,
                           const struct cell *cell, const void *argument)
{
    (void)series;
    return label_value(profile->catalog, profile_context(profile, cell->context)->labels, argument);
}

static int compare_groups(const void *left_group, const void *right_group)
{
    const struct group *left = left_group;
    const struct group *right = right_group;
    return left->weight != right->weight ? ORDER(right->weight, left->weight)
                                         : strcmp(left->name, right->name);
}

struct groups series_groups(const struct profile *profile, const struct series *series,
                            group_namer *namer, const void *argument)
{
    struct groups groups = {0};
    struct map ids = {0}; /* by a name's address: equal names have one, wherever they are kept */
    for (size_t i = 0; i < series->cells.count; i++) {
        const struct cell *cell = &series->cells.items[i];
        const char *name = namer(profile, series, cell, argument);
        if (!name)
            continue;
        uint32_t id = map_get(&ids, (uintptr_t)name);
        if (!id) {
            must(array_push(&groups, (struct group){.name = profile_text(profile, name)}));
            id = (uint32_t)groups.count;
            must(map_put(&ids, (uintptr_t)name, id));
        }
        struct group *group = &groups.items[id - 1];
        group->samples += cell->samples;
        group->weight += cell->weight;
        for (size_t sum = 0; sum < SERIES_MAX_SUMS; sum++)
            group->sums[sum] += cell->sums[sum];
    }
    map_free(&ids);
    array_sort(&groups, compare_groups);
    return groups;
}
