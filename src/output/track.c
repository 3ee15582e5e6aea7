#include "output/track.h"

#include "model/memory.h"

#include <sys/param.h>

enum {
    ROUNDING_US = 2
};

struct extent track_fit(struct track *track, struct extent slice)
{
    for (; track->count; track->count--) {
        struct extent last = track->items[track->count - 1];
        if (last.to_us <= slice.from_us)
            break;
        if (last.from_us < slice.from_us && last.to_us - slice.from_us <= ROUNDING_US) {
            slice = (struct extent){last.to_us, MAX(slice.to_us, last.to_us)};
            break;
        }
        if (slice.from_us - last.from_us > ROUNDING_US || last.to_us - slice.to_us > ROUNDING_US)
            break; /* they truly overlap, as an application's own events may */
        slice = (struct extent){MIN(slice.from_us, last.from_us), MAX(slice.to_us, last.to_us)};
    }
    must(array_push(track, slice));
    return slice;
}
