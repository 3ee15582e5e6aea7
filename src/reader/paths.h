/* Reads runs of frames as paths through the call graph that a segment has seen so far.
 * Zeroed is empty. */
#pragma once

#include "base/map.h"
#include "reader/dictionary.h"

struct read_method {
    uint32_t id, site_count;
};

struct read_site {
    struct frame frame;
    uint32_t id, callee_count;
};

struct path_decoder {
    ARRAY(struct read_site) sites; /* the first is the caller of every root */
    ARRAY(struct read_method) methods;
    struct map callees, method_sites, site_of_frame;
};

/* Fills `frames` from `start` to `depth`. */
void take_path(struct path_decoder *paths, struct dictionary *in, uint32_t *frames, uint32_t start,
               uint32_t depth);
size_t path_decoder_bytes(const struct path_decoder *paths);
void path_decoder_free(struct path_decoder *paths);
