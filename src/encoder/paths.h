/* Writes runs of frames as paths through the graph of the frames that a segment has seen: an edge
 * leads from a frame to each that has been its callee. Zeroed is empty. */
#pragma once

#include "encoder/definitions.h"

/* Numbers and ranks start at 1. Frame 0, of method 0 and class 0, calls the root of every stack. */
struct written_frame {
    uint32_t id;     /* in the catalog */
    uint32_t method; /* its number */
    uint32_t older;  /* the frame of the same method that was defined before, or 0 */
    uint32_t rank;   /* among that method's frames */
    uint32_t edge_count;
};

struct written_method {
    uint32_t class, newest_frame, callee_count;
};

struct path_encoder {
    struct map edge_ranks;   /* by the catalog's ids of two frames */
    struct map callee_ranks; /* by the numbers of two methods */
    struct map frame_numbers, method_numbers;
    ARRAY(struct written_frame) frames;
    ARRAY(struct written_method) methods;
    struct intern classes;
};

/* Writes the frames from `start` on; the reader has those before. False without memory. */
bool put_path(struct path_encoder *paths, struct definitions *out, struct stack stack,
              uint32_t start);
size_t path_encoder_bytes(const struct path_encoder *paths);
void path_encoder_free(struct path_encoder *paths);
