#include "model/noise.h"

#include "model/memory.h"

#include <math.h>

#define FALSE_ALARM_RATE 0.05
#define MEDIAN_DEVIATION 0.6745 /* of a normal distribution, in standard deviations */

double noise_deviations(size_t figure_count)
{
    return sqrt(2 * log((double)(figure_count + 1) / FALSE_ALARM_RATE));
}

double noise_of_counting(struct observation before, struct observation after, double scale,
                         double deviations)
{
    /* If nothing changed, both show one rate, which both together estimate best. */
    double expected = (before.weight + after.weight) / (1 + 1 / scale);
    double after_grain = scale * after.grain;
    /* Small counts are skewed, unless the two sides' skews cancel (Cornish and Fisher). */
    double skew = deviations * deviations / 6 * fabs(before.grain - after_grain);
    return deviations * sqrt(expected * (before.grain + after_grain)) + skew;
}

static int compare_reals(const void *left, const void *right)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

double noise_variance_of_slices(const double slices[NOISE_SLICES])
{
    double steps[NOISE_SLICES - 1];
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        steps[i] = fabs(slices[i + 1] - slices[i]);
    qsort(steps, COUNT_OF(steps), sizeof *steps, compare_reals);
    double step_deviation = steps[COUNT_OF(steps) / 2] / MEDIAN_DEVIATION;
    return NOISE_SLICES * step_deviation * step_deviation / 2;
}
