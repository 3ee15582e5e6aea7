/* The shape of the call tree, shared by all threads. A node's label is a site, or, below the node
 * of a call, the class of an exception that ended it. Finding a node takes no lock. */
#pragma once

#include "agent/trace/sites.h"
#include "base/map.h"

enum {
    NODE_BITS = 18,
    MAX_NODES = 1 << NODE_BITS,
    NODE_SLOTS = 2 * MAX_NODES,
    NODE_TOP = 0, /* above the roots */
    NODE_TRUNCATED =
        1, /* above calls whose path is too deep, or that a full tree has no room for */
    LABEL_THROWN = MAX_SITES /* added to an exception's number */
};

struct tree_node {
    uint32_t parent, label;
    uint32_t depth; /* CALLS_MAX_DEPTH when its callees get no node below it */
};

/* Each is a parent, a label and a node; 0 when free. */
extern _Atomic uint64_t *node_slots;

/* Once. False without memory. */
bool nodes_init(void);
/* Forgets all nodes. A probe that races with this gets a wrong node, but no wrong address. */
void nodes_clear(void);

/* Finds or adds a node of the tree proper; 0 when it would pass the tree's limits. */
uint32_t node_add_within_limits(uint32_t parent, uint32_t site);
/* The same, for the nodes that have room kept for them; 0 when even that is used up. */
uint32_t node_add(uint32_t parent, uint32_t label);
/* False when there is no such node. */
bool node_get(uint32_t id, struct tree_node *node);

/* `signature` may be NULL when the class is not known. */
uint32_t thrown_label(const char *signature);
/* Lasts as long as the process. */
const char *thrown_name(uint32_t label);

static inline uint64_t node_key(uint32_t parent, uint32_t label)
{
    return (uint64_t)parent << (SITE_BITS + 1) | label;
}

/* 0 when absent. The acquire pairs with the release in node_add. */
static inline uint32_t node_find(uint32_t parent, uint32_t label)
{
    uint64_t key = node_key(parent, label);
    for (size_t at = map_hash(key);; at++) {
        uint64_t slot = atomic_load_explicit(&node_slots[at % NODE_SLOTS], memory_order_acquire);
        if (!slot || slot >> NODE_BITS == key)
            return slot % MAX_NODES;
    }
}
