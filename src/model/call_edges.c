#include "model/call_edges.h"

#include "model/memory.h"

#include <string.h>

static bool is_marker(const struct calls *calls, uint32_t method)
{
    return strcmp(calls->methods.items[method].name, MARKER_TRUNCATED) == 0;
}

static int longer_edge_first(const void *left, const void *right)
{
    const struct call_edge *first = left, *second = right;
    if (first->total_ns != second->total_ns)
        return first->total_ns < second->total_ns ? 1 : -1;
    return map_pair(first->caller, first->callee) < map_pair(second->caller, second->callee) ? -1
                                                                                             : 1;
}

struct call_edges calls_edges(const struct calls *calls)
{
    struct call_edges edges = {0};
    struct map by_pair = {0};
    const struct call_node *nodes = calls->nodes.items;
    for (size_t id = 1; id < calls->nodes.count; id++) {
        const struct call_node *node = &nodes[id], *above = &nodes[node->parent];
        if (!node->parent || !node->figures.calls)
            continue;
        struct call_edge edge = {.caller = above->method, .callee = node->method};
        bool recursive = false;
        for (; above->parent; above = &nodes[above->parent])
            recursive |= above->method == edge.callee && nodes[above->parent].method == edge.caller;
        /* Below the marker, a method's true caller is not known. */
        if (is_marker(calls, above->method))
            continue;
        uint64_t pair = map_pair(edge.caller, edge.callee);
        if (!map_get(&by_pair, pair))
            must(array_push(&edges, edge) && map_put(&by_pair, pair, (uint32_t)edges.count));
        struct call_edge *sum = &edges.items[map_get(&by_pair, pair) - 1];
        sum->calls += node->figures.calls;
        sum->threw += node->figures.threw;
        sum->total_ns += recursive ? 0 : node->figures.total_ns;
    }
    map_free(&by_pair);
    array_sort(&edges, longer_edge_first);
    return edges;
}

static int longer_method_first(const void *left, const void *right, void *methods)
{
    const struct traced_method *first = (struct traced_method *)methods + *(const uint32_t *)left;
    const struct traced_method *second = (struct traced_method *)methods + *(const uint32_t *)right;
    if (first->figures.total_ns != second->figures.total_ns)
        return first->figures.total_ns < second->figures.total_ns ? 1 : -1;
    return strcmp(first->name, second->name);
}

uint32_t *calls_ranking(const struct calls *calls, size_t *count)
{
    uint32_t *ids = allocate(calls->methods.count + 1, sizeof *ids);
    *count = 0;
    for (uint32_t id = 1; id < calls->methods.count; id++)
        if (!is_marker(calls, id))
            ids[(*count)++] = id;
    qsort_r(ids, *count, sizeof *ids, longer_method_first, calls->methods.items);
    return ids;
}
