/* The reading side runs only in the tool, where running out of memory ends the command. */
#pragma once

#include "base/array.h"

/* Says so and exits with status 1. */
_Noreturn void out_of_memory(void);

static inline void must(bool had_memory)
{
    if (!had_memory)
        out_of_memory();
}

/* Zeroed, and never NULL. */
void *allocate(size_t count, size_t item_size);

/* For a block from malloc that will be filled; does nothing to a small one. */
void prefer_huge_pages(void *block, size_t size);

/* Lengthens an array to at least `wanted` items; the new ones are zeroed. */
#define array_extend(array, wanted)                                                                \
    ((wanted) <= (array)->count ? (void)0                                                          \
                                : (must(array_reserve(array, wanted)),                             \
                                   zero_items((array)->items, &(array)->count, (wanted),           \
                                              sizeof(__typeof__(*(array)->items)))))

void zero_items(void *items, size_t *count, size_t wanted, size_t item_size);

/* Unlike qsort, these take an empty array's NULL. */
#define array_sort(array, compare)                                                                 \
    sort_items((array)->items, (array)->count, sizeof(__typeof__(*(array)->items)), compare)
void sort_items(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *));

/* -1, 0 or 1, for comparison functions. */
#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

/* Before reading files: has the heap's next few megabytes come in huge pages, where the kernel
 * allows it. Taking them one small page at a time is a quarter of a short conversion's time. */
void memory_prepare(void);
