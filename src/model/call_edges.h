/* Who called whom, from the timed call tree. */
#pragma once

#include "model/calls.h"

struct call_edge {
    uint32_t caller, callee; /* among the methods */
    uint64_t calls, threw;
    uint64_t total_ns; /* a recursive call's time is in it once */
};

struct call_edges {
    struct call_edge *items;
    size_t count, capacity;
};

/* The longest total first. The caller frees the array. */
struct call_edges calls_edges(const struct calls *calls);
/* The ids of all methods but markers, the longest total first. The caller frees them. */
uint32_t *calls_ranking(const struct calls *calls, size_t *count);
