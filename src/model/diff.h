/* What changed between two profiles of one event, and whether sampling noise explains it. */
#pragma once

#include "model/profile.h"

struct change {
    double before, after; /* weights; `after` is scaled */
    double noise;         /* the largest difference that chance explains */
};

struct function_change {
    uint32_t function;
    struct change self, total;
};

enum diff_scaling {
    /* By duration; by share where that is unknown or everything moved together. `live` is a level,
     * and not scaled. */
    SCALE_USUAL,
    SCALE_BY_DURATION,
    SCALE_BY_SHARE,
    SCALE_NOT
};

struct diff {
    const struct profile *before, *after;
    const struct series *before_series, *after_series;
    enum diff_scaling scaling; /* the one used */
    bool by_share;             /* scaled to equal totals */
    double scale;              /* what the second profile's weights were multiplied by */
    /* Nearly all methods changed alike, as under another load, so shares are compared instead. */
    bool moved_together;
    struct change whole; /* of the total, before any such change of scale */

    struct functions functions; /* of both */
    struct tree tree;           /* of both */
    struct change *nodes;       /* by node: totals. Without `by_node`, only item 0, the whole */
    /* By self: real growth, then real shrinkage, then the rest; the largest first in each. */
    ARRAY(struct function_change) changes;
};

extern const struct needs diff_needs;

/* The profiles, made with diff_needs, must outlive the result. */
bool diff_compare(struct diff *diff, const struct profile *before, const struct profile *after,
                  enum diff_scaling scaling, bool by_node, struct error *error);
void diff_free(struct diff *diff);

static inline bool change_is_real(const struct change *change)
{
    return change->after - change->before > change->noise ||
           change->before - change->after > change->noise;
}

/* The difference, as a percentage of the whole first profile. */
static inline double change_percent(const struct diff *diff, const struct change *change)
{
    return 100 * (change->after - change->before) / diff->nodes[0].before;
}
