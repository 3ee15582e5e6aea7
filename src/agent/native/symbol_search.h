/* Finds the best symbols that there are for a loaded library. */
#pragma once

#include "agent/native/symbols.h"

/* `path` is the one that the library was loaded by, and `debug_root` is like "/usr/lib/debug".
 * Files that do not belong to the image are ignored. */
void symbols_search(struct symbols *symbols, const struct image *image, const char *path,
                    const char *debug_root);
