/* A copy of the loader's list of libraries. A zeroed list is empty. */
#pragma once

#include "agent/native/image.h"
#include "base/array.h"

struct loader_counts {
    uint64_t loads, unloads;
};

struct loader_entry {
    struct image image;
    const char *path; /* as it was given to the loader; "" for the program */
};

struct loader_list {
    struct loader_counts counts;
    ARRAY(struct loader_entry) entries;
    ARRAY(char) paths;
};

struct loader_counts loader_counts(void);
/* False when memory runs out. */
bool loader_list_take(struct loader_list *list);
void loader_list_free(struct loader_list *list);
