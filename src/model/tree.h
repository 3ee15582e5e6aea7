/* Stacks as a prefix tree, so that a stack is one integer. Node 0 is the root, the empty stack, and
 * every node comes after its parent. */
#pragma once

#include "base/map.h"
#include "model/functions.h"
#include "model/memory.h"

struct node {
    uint32_t parent, function;
    uint32_t first_child; /* the first that was added, or 0 */
    uint32_t depth : 18;
    uint32_t kinds : 14; /* bit K is set when a frame of kind K was seen here */
};

struct tree {
    ARRAY(struct node) nodes;
    struct map later_children; /* by parent and function */
};

void tree_init(struct tree *tree);
void tree_free(struct tree *tree);
/* All nodes, depth first from the root, siblings in the order of their names. The caller frees it.
 */
uint32_t *tree_order(const struct tree *tree, const struct functions *functions);
/* Adds each node's value to those of its ancestors, which turns self into total. */
void tree_accumulate(const struct tree *tree, uint64_t *by_node);

/* Makes room for this many nodes in all. */
void tree_grow(struct tree *tree, size_t count);

/* The two slower ways of tree_child. */
uint32_t tree_later_child(struct tree *tree, uint32_t parent, uint32_t function);

static inline uint32_t tree_append(struct tree *tree, uint32_t parent, uint32_t function)
{
    if (tree->nodes.count == tree->nodes.capacity)
        tree_grow(tree, tree->nodes.count + 1);
    tree->nodes.items[tree->nodes.count] =
        (struct node){parent, function, .depth = tree->nodes.items[parent].depth + 1};
    return (uint32_t)tree->nodes.count++;
}

/* Finds or adds. Most nodes have one child, which lies right after them, so most steps need no
 * hashing. */
static inline uint32_t tree_child(struct tree *tree, uint32_t parent, uint32_t function)
{
    uint32_t child = tree->nodes.items[parent].first_child;
    if (!child) {
        tree->nodes.items[parent].first_child = (uint32_t)tree->nodes.count;
        return tree_append(tree, parent, function);
    }
    return tree->nodes.items[child].function == function ? child
                                                         : tree_later_child(tree, parent, function);
}
