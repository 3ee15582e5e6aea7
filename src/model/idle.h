/* Threads that only wait for work, and would drown the others in a wall-clock profile. */
#pragma once

#include "model/profile.h"

/* Takes the idle threads' cells and weight out of a shallow copy of a series, and returns how many
 * threads they were. Unless that is 0, the copy has cells of its own, which the caller frees.
 * Nothing is idle when everything is, or when the selection names threads or labels. */
size_t series_fold_idle(struct series *copy, const struct profile *profile);

/* For a comparison of two profiles with one catalog: takes the weight from the wall samples of the
 * threads that are busy on neither side, and returns how many names those threads have. */
size_t profiles_fold_idle(struct profile *one, struct profile *other);
