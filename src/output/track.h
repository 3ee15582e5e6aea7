/* Trace viewers drop a slice that overlaps another without lying inside it, and rounded times make
 * such overlaps. A track moves the ends of one thread's slices by that little. Zeroed is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct extent {
    int64_t from_us, to_us;
};

struct track {
    struct extent *items; /* the slices that nothing has enclosed yet, in order */
    size_t count, capacity;
    uint64_t last_key;
};

/* Slices come in the order in which they ended, so callees before their caller. One that has the
 * key of the last is the same again. */
struct extent track_fit(struct track *track, uint64_t key, struct extent slice);
