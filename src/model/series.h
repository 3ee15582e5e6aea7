/* The selected samples of one event, such as cpu. Memory grows with distinct stacks only. */
#pragma once

#include "model/tree.h"
#include "schema/event.h"

enum {
    SERIES_MAX_SUMS = 2
};

/* The samples that share a stack and a context. */
struct cell {
    uint32_t node, context;
    uint64_t samples, weight;
    double weight_squares;          /* the variance of `weight` */
    uint64_t sums[SERIES_MAX_SUMS]; /* of the series' `sum_fields` */
};

/* One sample; or, once the timeline has a `slice_ns`, a cell's samples in one slice. */
struct moment {
    int64_t time_ns; /* since the epoch */
    uint32_t cell, samples;
    uint64_t weight;
};

struct timeline {
    ARRAY(struct moment) moments; /* roughly in order of time */
    int64_t slice_ns;             /* 0 while every sample has its own time */
    size_t limit;
};

struct series {
    const char *name, *label; /* "cpu", "CPU" */
    enum field_kind unit;     /* of weights: FIELD_DURATION, FIELD_BYTES or FIELD_COUNT */
    uint64_t period;          /* the least weight between samples that was set; 0 when unknown */
    struct field_type sum_fields[SERIES_MAX_SUMS]; /* further numbers: "count", "age_ns" */
    uint32_t sum_count;
    bool is_custom; /* every one of the application's own events, and no sample of them */

    uint64_t samples, partial;         /* stacks taken; those that miss their root */
    uint64_t weight, unsampled_weight; /* all of it; the part that no sample covers */

    struct tree tree;
    ARRAY(struct cell) cells;
    struct timeline timeline; /* with needs.moments */

    struct collector *collector;
};

void timeline_add(struct timeline *timeline, struct moment moment);
