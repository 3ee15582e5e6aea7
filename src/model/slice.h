/* The totals of a few of a tree's stacks, such as those of one slice of time. Unlike
 * function_totals, it takes time only by the nodes that those stacks reach. */
#pragma once

#include "model/tree.h"

/* Start with the first four members, whose sums are zeroed, and the rest zeroed too. */
struct slice {
    const struct tree *tree;
    const bool *outermost;
    uint64_t *by_node;       /* totals */
    uint64_t *by_function;   /* each function's self, then its total */
    bool *is_reached;        /* by node */
    ARRAY(uint32_t) reached; /* each after its parent */
};

void slice_add(struct slice *slice, uint32_t leaf, uint64_t weight);
/* After the last stack: works out the totals. */
void slice_complete(struct slice *slice);
/* Zeroes the sums again. */
void slice_clear(struct slice *slice);
void slice_free(struct slice *slice);
