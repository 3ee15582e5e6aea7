#include "model/tree.h"

#include "model/memory.h"

void tree_init(struct tree *tree)
{
    *tree = (struct tree){0};
    array_extend(&tree->nodes, 1);
}

void tree_free(struct tree *tree)
{
    array_free(&tree->nodes);
    map_free(&tree->later_children);
}

void tree_grow(struct tree *tree, size_t count)
{
    must(array_reserve(&tree->nodes, count) && tree->nodes.capacity < UINT32_MAX);
    prefer_huge_pages(tree->nodes.items, array_bytes(&tree->nodes));
}

uint32_t tree_later_child(struct tree *tree, uint32_t parent, uint32_t function)
{
    uint32_t child = map_get(&tree->later_children, map_pair(parent, function));
    if (!child) {
        child = tree_append(tree, parent, function);
        must(map_put(&tree->later_children, map_pair(parent, function), child));
    }
    return child;
}

/* The nodes that have siblings, sorted by name with a counting sort. */
static uint32_t *sorted_siblings(const struct tree *tree, const struct functions *functions,
                                 const uint32_t *sizes, size_t *count)
{
    const struct node *nodes = tree->nodes.items;
    uint32_t *starts = allocate(functions->list.count, sizeof *starts); /* at first, the counts */
    ARRAY(uint32_t) used = {0};
    for (size_t i = 1; i < tree->nodes.count; i++)
        if (sizes[i] + 1 != sizes[nodes[i].parent] && !starts[nodes[i].function]++)
            must(array_push(&used, nodes[i].function));
    functions_sort(functions, used.items, used.count);
    *count = 0;
    for (size_t i = 0; i < used.count; i++) {
        *count += starts[used.items[i]];
        starts[used.items[i]] = (uint32_t)*count - starts[used.items[i]];
    }
    uint32_t *sorted = allocate(*count, sizeof *sorted);
    for (uint32_t i = 1; i < tree->nodes.count; i++)
        if (sizes[i] + 1 != sizes[nodes[i].parent])
            sorted[starts[nodes[i].function]++] = i;
    free(starts);
    array_free(&used);
    return sorted;
}

uint32_t *tree_order(const struct tree *tree, const struct functions *functions)
{
    const struct node *nodes = tree->nodes.items;
    size_t count = tree->nodes.count;
    uint32_t *sizes = allocate(count, sizeof *sizes);
    for (size_t i = count - 1; i > 0; i--)
        sizes[nodes[i].parent] += ++sizes[i];
    sizes[0]++;

    /* Going through siblings in order, each starts where the subtrees before it end. Until a node
     * has its place, `places` holds the room that its children have taken. */
    size_t sibling_count;
    uint32_t *siblings = sorted_siblings(tree, functions, sizes, &sibling_count);
    uint32_t *places = allocate(count, sizeof *places);
    uint32_t *offsets = allocate(sibling_count, sizeof *offsets);
    for (size_t i = 0; i < sibling_count; i++) {
        uint32_t *taken = &places[nodes[siblings[i]].parent];
        offsets[i] = *taken;
        *taken += sizes[siblings[i]];
    }
    for (size_t i = 0; i < sibling_count; i++)
        places[nodes[siblings[i]].parent] = 0;
    for (size_t i = 0; i < sibling_count; i++)
        places[siblings[i]] = offsets[i];
    free(offsets);
    free(siblings);

    uint32_t *order = sizes;
    order[0] = 0;
    for (uint32_t i = 1; i < count; i++) {
        places[i] += places[nodes[i].parent] + 1;
        order[places[i]] = i;
    }
    free(places);
    return order;
}

void tree_accumulate(const struct tree *tree, uint64_t *by_node)
{
    for (size_t i = tree->nodes.count - 1; i > 0; i--)
        by_node[tree->nodes.items[i].parent] += by_node[i];
}
