#include "model/slice.h"

void slice_add(struct slice *slice, uint32_t leaf, uint64_t weight)
{
    const struct node *nodes = slice->tree->nodes.items;
    if (!slice->is_reached)
        slice->is_reached = allocate(slice->tree->nodes.count, sizeof *slice->is_reached);
    slice->by_node[leaf] += weight;
    slice->by_function[2 * (size_t)nodes[leaf].function] += weight;
    if (nodes[leaf].kinds & 1U << FUNCTION_CLASS)
        slice->by_function[2 * (size_t)nodes[nodes[leaf].parent].function] += weight;
    size_t first = slice->reached.count;
    for (uint32_t at = leaf; at && !slice->is_reached[at]; at = nodes[at].parent) {
        slice->is_reached[at] = true;
        must(array_push(&slice->reached, at));
    }
    for (size_t end = slice->reached.count; first + 1 < end; first++) {
        uint32_t deeper = slice->reached.items[first];
        slice->reached.items[first] = slice->reached.items[--end];
        slice->reached.items[end] = deeper;
    }
}

void slice_complete(struct slice *slice)
{
    for (size_t i = slice->reached.count; i-- > 0;) {
        uint32_t id = slice->reached.items[i];
        const struct node *node = &slice->tree->nodes.items[id];
        slice->by_node[node->parent] += slice->by_node[id];
        if (slice->outermost[id])
            slice->by_function[2 * (size_t)node->function + 1] += slice->by_node[id];
    }
}

void slice_clear(struct slice *slice)
{
    for (size_t i = 0; i < slice->reached.count; i++) {
        uint32_t id = slice->reached.items[i];
        uint64_t *function = &slice->by_function[2 * (size_t)slice->tree->nodes.items[id].function];
        slice->by_node[id] = function[0] = function[1] = 0;
        slice->is_reached[id] = false;
    }
    slice->by_node[0] = slice->reached.count = 0;
}

void slice_free(struct slice *slice)
{
    free(slice->is_reached);
    array_free(&slice->reached);
}
