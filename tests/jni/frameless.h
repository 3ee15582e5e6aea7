/* A library without frame pointers, whose functions have every shape of frame that compilers make.
 * It is built twice, with other names and frame sizes, so that one can take the other's address. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EXPORTED __attribute__((visibility("default")))
#define KEPT __attribute__((noinline, used))

static __thread volatile size_t bytes_on_thread;

KEPT static void NAMED(variable)(void (*leaf)(void), size_t size)
{
    volatile char bytes[size];
    bytes[0] = 1;
    leaf();
    bytes_on_thread += bytes[0];
}

KEPT static void NAMED(realigned)(void (*leaf)(void), size_t size)
{
    _Alignas(128) volatile char aligned[128];
    volatile char bytes[size];
    aligned[0] = bytes[0] = 1;
    NAMED(variable)(leaf, size);
    bytes_on_thread += aligned[0] + bytes[0];
}

KEPT static void NAMED(wide)(void (*leaf)(void))
{
    volatile char bytes[FRAME_BYTES];
    bytes[0] = 24;
    __asm__ volatile("mov $1, %%ebp" ::: "rbp");
    NAMED(realigned)(leaf, (size_t)bytes[0]);
    bytes_on_thread += bytes[0];
}

EXPORTED KEPT void frameless_call(void (*leaf)(void))
{
    NAMED(wide)(leaf);
}

/* Goes through PLT entries, the loader's thread-local storage, the C library and the vDSO. */
KEPT static void NAMED(work)(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    size_t size = 64 + (size_t)now.tv_nsec % 512;
    char *volatile block = malloc(size);
    if (block)
        memset(block, 1, size);
    free(block);
    bytes_on_thread += size;
}

EXPORTED void frameless_work(int rounds)
{
    while (rounds--)
        frameless_call(NAMED(work));
}
