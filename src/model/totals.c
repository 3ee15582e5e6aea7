#include "model/totals.h"

#include <string.h>

uint64_t *series_self_weights(const struct series *series)
{
    uint64_t *weights = allocate(series->tree.nodes.count, sizeof *weights);
    for (size_t i = 0; i < series->cells.count; i++)
        weights[series->cells.items[i].node] += series->cells.items[i].weight;
    return weights;
}

/* By node: the next child of its parent, in no order, or 0. The caller frees it. */
static uint32_t *link_siblings(const struct tree *tree)
{
    const struct node *nodes = tree->nodes.items;
    uint32_t *next = allocate(tree->nodes.count, sizeof *next);
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        uint32_t first = nodes[nodes[i].parent].first_child;
        if (i != first) {
            next[i] = next[first];
            next[first] = i;
        }
    }
    return next;
}

bool *tree_outermost(const struct tree *tree, const struct functions *functions)
{
    const struct node *nodes = tree->nodes.items;
    uint32_t *next = link_siblings(tree);
    bool *outermost = allocate(tree->nodes.count, sizeof *outermost);
    uint32_t *on_path = allocate(functions->list.count, sizeof *on_path);
    for (uint32_t at = nodes[0].first_child; at;) {
        outermost[at] = !on_path[nodes[at].function]++;
        uint32_t following = nodes[at].first_child;
        for (; !following && at; at = nodes[at].parent) {
            on_path[nodes[at].function]--;
            following = next[at];
        }
        at = following;
    }
    free(on_path);
    free(next);
    return outermost;
}

struct function_total *function_totals(const struct tree *tree, const struct functions *functions,
                                       const bool *outermost, uint64_t *by_node)
{
    const struct node *nodes = tree->nodes.items;
    struct function_total *totals = allocate(functions->list.count, sizeof *totals);
    for (uint32_t i = 0; i < functions->list.count; i++)
        totals[i].function = i;
    for (size_t i = 1; i < tree->nodes.count; i++) {
        if (!by_node[i])
            continue;
        totals[nodes[i].function].self += by_node[i];
        if (nodes[i].kinds & 1U << FUNCTION_CLASS)
            totals[nodes[nodes[i].parent].function].self += by_node[i];
    }
    for (size_t i = tree->nodes.count - 1; i > 0; i--) {
        if (!by_node[i])
            continue;
        by_node[nodes[i].parent] += by_node[i];
        if (outermost[i])
            totals[nodes[i].function].total += by_node[i];
    }
    return totals;
}

static int compare_callers(const void *left_caller, const void *right_caller)
{
    const struct caller *left = left_caller;
    const struct caller *right = right_caller;
    if (left->leaf != right->leaf)
        return ORDER(left->leaf, right->leaf);
    return left->weight != right->weight ? ORDER(right->weight, left->weight)
                                         : ORDER(left->function, right->function);
}

struct callers series_callers(const struct series *series)
{
    const struct node *nodes = series->tree.nodes.items;
    struct callers callers = {0};
    struct map ids = {0};
    for (size_t i = 0; i < series->cells.count; i++) {
        const struct node *leaf = &nodes[series->cells.items[i].node];
        if (leaf->kinds & 1U << FUNCTION_CLASS)
            leaf = &nodes[leaf->parent];
        if (!leaf->parent || !series->cells.items[i].weight)
            continue;
        struct caller caller = {leaf->function, nodes[leaf->parent].function, 0};
        uint64_t pair = map_pair(caller.leaf, caller.function);
        if (!map_get(&ids, pair))
            must(array_push(&callers, caller) && map_put(&ids, pair, (uint32_t)callers.count));
        callers.items[map_get(&ids, pair) - 1].weight += series->cells.items[i].weight;
    }
    map_free(&ids);
    array_sort(&callers, compare_callers);
    return callers;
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
