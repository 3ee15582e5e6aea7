/* A thread's next stack mostly begins like its last. */
#pragma once

#include "schema/event.h"

#include <string.h>

/* How many frames, from the root on, are the same in both. */
static inline uint32_t stack_shared_depth(struct stack one, struct stack other)
{
    const uint32_t stride = 8;
    uint32_t most = one.depth < other.depth ? one.depth : other.depth, depth = 0;
    while (depth + stride <= most &&
           memcmp(one.frames + depth, other.frames + depth, stride * sizeof *one.frames) == 0)
        depth += stride;
    while (depth < most && one.frames[depth] == other.frames[depth])
        depth++;
    return depth;
}
