/* Finds the name that a person most likely meant. */
#pragma once

#include <stddef.h>

/* Start with {.typed = TEXT}, offer each valid name, then read `name`. */
struct nearest {
    const char *typed;
    const char *name; /* NULL until one is offered */
    size_t distance;
};

/* The insertions, deletions, changes and swaps between two texts, ignoring letter case. Only the
 * first 255 bytes of each count. */
size_t edit_distance(const char *left, const char *right);
void nearest_offer(struct nearest *nearest, const char *name);
