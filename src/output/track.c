#include "output/track.h"

#include "model/memory.h"

#include <sys/param.h>

enum {
    /* A call's start is its duration before a later reading of the clock, and then rounded. */
    MOST_ERROR_US = 100
};

struct extent track_fit(struct track *track, uint64_t key, struct extent slice)
{
    if (track->count && track->last_key == key)
        return track->items[track->count - 1];
    track->last_key = key;
    struct extent callee = {-1, -1};
    for (; track->count; track->count--) {
        struct extent last = track->items[track->count - 1];
        if (last.to_us <= slice.from_us)
            break;
        int64_t before_us = slice.from_us - last.from_us, after_us = last.to_us - slice.from_us;
        if (before_us > after_us && after_us <= MOST_ERROR_US) {
            slice = (struct extent){last.to_us, MAX(slice.to_us, last.to_us)};
            break;
        }
        if (before_us > MOST_ERROR_US || last.to_us - slice.to_us > MOST_ERROR_US)
            break; /* they truly overlap, as an application's own events may */
        slice = (struct extent){MIN(slice.from_us, last.from_us), MAX(slice.to_us, last.to_us)};
        callee = last;
    }
    /* Of two equal slices, viewers take the first for the caller. */
    slice.to_us += slice.from_us == callee.from_us && slice.to_us == callee.to_us;
    must(array_push(track, slice));
    return slice;
}
