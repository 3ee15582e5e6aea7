/* Zeroed address space that takes memory only where it is touched. */
#pragma once

#include <stddef.h>
#include <sys/mman.h>

/* NULL, with errno set, on failure. */
static inline void *pages_reserve(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, size, MADV_NOHUGEPAGE);
    return pages;
}

/* Gives the memory back. The pages stay mapped, and read as zeros. */
static inline void pages_release(void *pages, size_t size)
{
    madvise(pages, size, MADV_DONTNEED);
}
