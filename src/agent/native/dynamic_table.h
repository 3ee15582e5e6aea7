/* Finds the dynamic symbol table in a library's memory: all there is for the vDSO, and for a
 * library whose file is gone. */
#pragma once

#include "agent/native/image.h"

struct dynamic_table {
    uintptr_t symbols, names;
    uint64_t count, names_size;
};

bool dynamic_table_find(struct dynamic_table *table, const struct image *image);
