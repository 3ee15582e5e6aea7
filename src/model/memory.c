#include "model/memory.h"

#include "base/error.h"

#include <malloc.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    PREPARED_BYTES = 28 << 20,
    MAPPED_BYTES = 8 << 20 /* from this size on, an array grows without being copied */
};

void out_of_memory(void)
{
    report("out of memory. Select less, with --from, --to, --thread or --event.");
    exit(EXIT_FAILURE);
}

void prefer_huge_pages(void *block, size_t size)
{
    size_t into_page = (uintptr_t)block % (size_t)getpagesize();
    if (size >= 2 * (size_t)HUGE_PAGE_BYTES)
        madvise((char *)block - into_page, into_page + malloc_usable_size(block), MADV_HUGEPAGE);
}

void *allocate(size_t count, size_t item_size)
{
    void *items = calloc(count ? count : 1, item_size);
    must(items);
    prefer_huge_pages(items, count * item_size);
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

void memory_prepare(void)
{
    static bool prepared;
    if (prepared)
        return;
    prepared = true;
    /* A block below the mmap threshold extends the heap, and once freed serves what follows. */
    mallopt(M_MMAP_THRESHOLD, PREPARED_BYTES + HUGE_PAGE_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * PREPARED_BYTES);
    char *block = malloc(PREPARED_BYTES);
    if (block)
        madvise(block + (-(uintptr_t)block & (HUGE_PAGE_BYTES - 1)),
                PREPARED_BYTES - HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    free(block);
    mallopt(M_MMAP_THRESHOLD, MAPPED_BYTES);
}
