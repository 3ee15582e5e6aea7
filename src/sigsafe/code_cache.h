/* Finds the JVM's generated code. The code cache never gives committed memory back, so these
 * reads cannot fault; a blob that is not on the caller's own stack may be freed at any moment. */
#pragma once

#include "sigsafe/jvm_layout.h"

#include <stdatomic.h>
#include <stddef.h>

/* True when all of the range is committed code memory. */
bool code_is_readable(uintptr_t address, size_t size);
/* The blob that holds the address, or 0. */
uintptr_t code_find_blob(uintptr_t pc);

static inline bool blob_is_used(uintptr_t blob)
{
    return byte_at(blob, jvm_layout.heap_block.used - jvm_layout.heap_block.size) == 1;
}

static inline bool blob_is_method(uintptr_t blob)
{
    return short_at(blob, jvm_layout.blob.header_size) == jvm_layout.nmethod.header_size;
}

static inline int32_t blob_frame_words(uintptr_t blob)
{
    return int_at(blob, jvm_layout.blob.frame_words);
}

static inline uintptr_t blob_place(uintptr_t blob, struct blob_place place)
{
    return (place.pointer == ABSENT ? blob : word_at(blob, place.pointer)) +
           (place.offset == ABSENT ? 0 : int_at(blob, place.offset));
}

/* Return addresses into compiled methods that have been seen before. An entry is one word, so
 * it cannot tear, and it gives the frame size at once: the walk goes on to the next frame while
 * the cache misses that check the entry are still in flight. */
enum {
    CALL_SITE_BITS = 13,
    CALL_SITE_DISTANCE_BITS = 20,
    CALL_SITE_FRAME_BITS = 12
};

extern _Atomic uint64_t code_call_sites[1 << CALL_SITE_BITS];

static inline _Atomic uint64_t *call_site_entry(uint32_t offset)
{
    return &code_call_sites[offset * 0x9e3779b1U >> (32 - CALL_SITE_BITS)];
}

void code_remember_call_site(uintptr_t pc, uintptr_t blob);

/* The method's blob and its frame size, or 0. `pc` is in the code cache. */
static inline uintptr_t code_recall_call_site(uintptr_t pc, int32_t *frame_words)
{
    uint32_t offset = (uint32_t)(pc - jvm_layout.code_low);
    uint64_t entry = atomic_load_explicit(call_site_entry(offset), memory_order_relaxed);
    if (entry >> 32 != offset || !entry)
        return 0;
    uintptr_t blob = pc - ((uint32_t)entry >> CALL_SITE_FRAME_BITS);
    *frame_words = (int32_t)(entry & ((1 << CALL_SITE_FRAME_BITS) - 1));
    bool still_there = blob_is_used(blob) && blob_frame_words(blob) == *frame_words &&
                       pc - blob < (uint32_t)int_at(blob, jvm_layout.blob.size);
    return still_there ? blob : 0;
}
