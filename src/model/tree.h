/* Stacks as a prefix tree, so that a stack is one integer. Node 0 is the root, the empty stack, and
 * every node comes after its parent. */
#pragma once

#include "base/map.h"
#include "model/functions.h"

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
/* Finds or adds. */
uint32_t tree_child(struct tree *tree, uint32_t parent, uint32_t function);
/* All nodes, depth first from the root, siblings in the order of their names. The caller frees it.
 */
uint32_t *tree_order(const struct tree *tree, const struct functions *functions);
/* Adds each node's value to those of its ancestors, which turns self into total. */
void tree_accumulate(const struct tree *tree, uint64_t *by_node);
