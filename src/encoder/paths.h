/* Writes runs of frames as paths through the call graph that a segment has seen so far.
 * Zeroed is empty. */
#pragma once

#include "encoder/definitions.h"

struct known_method {
    uint32_t number, site_count;
};

struct known_site {
    uint32_t method; /* id in the catalog */
    uint32_t rank;   /* among its method's sites, from 1 */
    uint32_t callee_count, kind;
};

struct path_encoder {
    ARRAY(struct known_site) sites; /* the first is the caller of every root */
    ARRAY(struct known_method) methods;
    struct map method_numbers, site_of_frame, callee_ranks;
    struct intern site_keys;
};

/* Writes the frames from `start` on; the reader has those before. False without memory. */
bool put_path(struct path_encoder *paths, struct definitions *out, struct stack stack,
              uint32_t start);
size_t path_encoder_bytes(const struct path_encoder *paths);
void path_encoder_free(struct path_encoder *paths);
