#include "model/memory.h"

#include "base/error.h"

#include <string.h>

void out_of_memory(void)
{
    report("out of memory. Select less, with --from, --to, --thread or --event.");
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t item_size)
{
    void *items = calloc(count ? count : 1, item_size);
    must(items);
    return items;
}

void zero_items(void *items, size_t *count, size_t wanted, size_t item_size)
{
    memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
}

void sort_items(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}
