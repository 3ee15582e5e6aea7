/* How large a difference between two sampled weights chance can explain. */
#pragma once

#include <stddef.h>

enum {
    NOISE_SLICES = 16
};

struct observation {
    double weight;
    double grain; /* the typical weight of one of its samples: its variance over its weight */
};

/* How many standard deviations make a difference real, so that in about one comparison of twenty
 * any of this many unchanged figures is taken for a change. */
double noise_deviations(size_t figure_count);

/* Were samples independent. The result is on the scale of `before`; `after` is not yet scaled. */
double noise_of_counting(struct observation before, struct observation after, double scale,
                         double deviations);

/* Work comes in bursts, such as collections, so a weight may vary more than counting explains. This
 * estimates its variance from its parts in equal slices of time, unmoved by a few changes of phase.
 */
double noise_variance_of_slices(const double slices[NOISE_SLICES]);
