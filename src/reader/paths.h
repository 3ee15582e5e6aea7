/* Reads runs of frames as paths through the graph of the frames that a segment has seen: an edge
 * leads from a frame to each that has been its callee. Zeroed is empty. */
#pragma once

#include "reader/dictionary.h"

/* A list of numbers. Most stacks follow first edges, so the first number is at hand, and only the
 * others stand in the decoder's pool. */
struct list {
    uint32_t first, start, count;
};

/* Numbers start at 1. Frame 0, of method 0, calls the root of every stack. */
struct read_frame {
    uint32_t id;     /* in the catalog */
    uint32_t method; /* its number */
    struct list edges;
};

struct read_class {
    const char *holder, *file; /* the catalog's */
};

struct read_method {
    uint32_t id;
    uint32_t class; /* its number */
    struct list frames, callees;
};

struct path_decoder {
    ARRAY(struct read_frame) frames;
    ARRAY(struct read_method) methods;
    ARRAY(struct read_class) classes; /* by number - 1 */
    ARRAY(uint32_t) pool;
    uint32_t *frame_numbers; /* by the catalog's id */
    size_t frame_number_count;
    uint32_t *path; /* room for the deepest stack */
};

/* The frames that follow `caller`, which is an id in the catalog or 0; at most `most` of them.
 * Valid until the next call. */
struct stack take_path(struct path_decoder *paths, struct dictionary *in, uint32_t caller,
                       uint32_t most);
size_t path_decoder_bytes(const struct path_decoder *paths);
void path_decoder_free(struct path_decoder *paths);
