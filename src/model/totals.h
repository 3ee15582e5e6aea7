/* Sums over a series. The caller frees each result. */
#pragma once

#include "model/profile.h"

/* By node: the weight of the stacks that end there. tree_accumulate turns it into totals. */
uint64_t *series_self_weights(const struct series *series);

/* By node: whether none of its ancestors has the same function. */
bool *tree_outermost(const struct tree *tree, const struct functions *functions);

struct function_total {
    uint32_t function;
    uint64_t self, total; /* recursion counts once */
};

/* By function id, from each node's own value, which it turns into a total as tree_accumulate does.
 * A class leaf's self also counts as its caller's. */
struct function_total *function_totals(const struct tree *tree, const struct functions *functions,
                                       const bool *outermost, uint64_t *by_node);

struct caller {
    uint32_t leaf, function;
    uint64_t weight; /* of the stacks that end in `function` calling `leaf` */
};

struct callers {
    struct caller *items;
    size_t count, capacity;
};

/* In the order of the leaves' ids, and the heaviest first for each. */
struct callers series_callers(const struct series *series);

struct group {
    const char *name;
    uint64_t samples, weight, sums[SERIES_MAX_SUMS];
};

struct groups {
    struct group *items;
    size_t count, capacity;
};

/* The name that a cell counts under, or NULL to leave it out. Equal names have one address. */
typedef const char *group_namer(const struct profile *profile, const struct series *series,
                                const struct cell *cell, const void *argument);
group_namer group_by_thread, group_by_class, group_by_label /* the argument is the key */;

/* Heaviest first. The names last as long as the catalog. */
struct groups series_groups(const struct profile *profile, const struct series *series,
                            group_namer *namer, const void *argument);
