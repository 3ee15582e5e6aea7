/* What changed between two profiles of one event, and whether sampling noise explains it. */
#pragma once

#include "model/profile.h"

struct change {
    double before, after; /* weights; `after` is scaled to the first profile's duration */
    double noise;         /* the largest difference that chance explains */
};

struct function_change {
    uint32_t function;
    struct change self, total;
};

struct diff {
    const struct profile *before, *after;
    const struct series *before_series, *after_series;
    bool by_share; /* scaled to equal totals instead, as when a duration is unknown */
    double scale;  /* what the second profile's weights were multiplied by */

    struct functions functions; /* of both */
    struct tree tree;           /* of both */
    struct change *nodes;       /* by node: totals, so item 0 is the whole */
    /* Changes of self beyond noise first, the largest first; then the rest. */
    ARRAY(struct function_change) changes;
};

/* The profiles, made with needs.stable_names, must outlive the result. */
bool diff_compare(struct diff *diff, const struct profile *before, const struct profile *after,
                  bool by_share, struct error *error);
void diff_free(struct diff *diff);

static inline bool change_is_real(const struct change *change)
{
    return change->after - change->before > change->noise ||
           change->before - change->after > change->noise;
}
