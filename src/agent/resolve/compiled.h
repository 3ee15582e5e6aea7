/* Expands a position in a compiled method into that method and the ones inlined there, from the
 * JVM's debug records. Needs the engine's lock. */
#pragma once

#include "schema/catalog.h"

enum {
    MAX_INLINED_FRAMES = 256
};

/* Gives the frames of a RAW_CALLER or RAW_LEAF word, innermost first. None if its code is gone. */
uint32_t compiled_frames(struct catalog *catalog, uint64_t word, uint32_t gc_count,
                         uint32_t frames[MAX_INLINED_FRAMES]);
