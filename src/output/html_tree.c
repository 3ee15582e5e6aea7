/* Trees are most of a page, so they have a form of their own, which page/tree.js reads in one pass.
 * After the number of nodes come the nodes but the root, in preorder, each as a child of the one
 * before. A node is its function plus CODE_UP, or CODE_AS_BEFORE if it has the same function as the
 * last node whose parent had the same function. CODE_UP and a number first go up that many levels.
 */
#include "model/memory.h"
#include "output/html_parts.h"

enum {
    CODE_AS_BEFORE,
    CODE_UP
};

static uint32_t *places_in_preorder(const struct tree *tree)
{
    const struct node *nodes = tree->nodes.items;
    uint32_t count = (uint32_t)tree->nodes.count;
    /* An item first counts the nodes below its own; once that has its place, the places taken. */
    uint32_t *below = allocate(count, sizeof *below);
    for (uint32_t id = count; id-- > 1;)
        below[nodes[id].parent] += below[id] + 1;
    uint32_t *places = allocate(count, sizeof *places);
    below[0] = 0;
    for (uint32_t id = 1; id < count; id++) {
        uint32_t parent = nodes[id].parent;
        places[id] = places[parent] + 1 + below[parent];
        below[parent] += below[id] + 1;
        below[id] = 0;
    }
    free(below);
    return places;
}

static void write_nodes(struct page *page, const struct tree *tree, const uint32_t *order,
                        size_t function_count)
{
    const struct node *nodes = tree->nodes.items;
    uint32_t *last_callee = allocate(function_count + 1, sizeof *last_callee);
    for (size_t place = 1; place < tree->nodes.count; place++) {
        const struct node *node = &nodes[order[place]];
        if (node->parent != order[place - 1]) {
            page_table_number(page, CODE_UP);
            page_table_number(page, nodes[order[place - 1]].depth + 1U - node->depth);
        }
        uint32_t *last = &last_callee[nodes[node->parent].function];
        page_table_number(page,
                          *last == node->function ? CODE_AS_BEFORE : node->function + CODE_UP);
        *last = node->function;
    }
    free(last_callee);
}

uint32_t *html_write_tree(struct page *page, const char *prefix, const struct tree *tree,
                          const struct functions *functions)
{
    uint32_t *places = places_in_preorder(tree);
    uint32_t *order = allocate(tree->nodes.count, sizeof *order);
    for (uint32_t id = 0; id < tree->nodes.count; id++)
        order[places[id]] = id;
    page_table_begin(page, prefix, "nodes");
    page_table_number(page, tree->nodes.count);
    write_nodes(page, tree, order, functions->list.count);
    page_table_end(page);
    free(order);
    return places;
}
