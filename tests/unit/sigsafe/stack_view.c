#include "support/unit.h"

#include "sigsafe/walk_steps.h"

#include <pthread.h>
#include <sys/mman.h>

enum {
    STACK_BYTES = 512 * 1024
};

static uint8_t *map(size_t size, int protection)
{
    void *memory = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(memory, MAP_FAILED);
    return memory;
}

TEST(an_unmapped_red_zone_is_not_read)
{
    uintptr_t sp = (uintptr_t)map(STACK_BYTES, PROT_NONE) + 1024, word;
    struct walk walk = walk_begin(sp, NULL, 0);
    ck_assert(!stack_read(&walk.stack, sp - sizeof word, &word));
}

__attribute__((no_sanitize("address"))) static void *read_around(void *beyond)
{
    uintptr_t sp = (uintptr_t)__builtin_frame_address(0), word;
    struct walk walk = walk_begin(sp, NULL, 0);
    ck_assert(stack_read(&walk.stack, sp, &word));
    ck_assert(!stack_read(&walk.stack, (uintptr_t)beyond, &word));
    return NULL;
}

TEST(memory_above_a_threads_stack_is_not_read)
{
    uint8_t *memory = map(2 * (size_t)STACK_BYTES, PROT_READ | PROT_WRITE);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, memory, STACK_BYTES);
    ck_assert_int_eq(pthread_create(&thread, &attributes, read_around, memory + STACK_BYTES), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}
