/* Finds the JVM's generated code. The code cache never gives committed memory back, so these
 * reads cannot fault; a blob that is not on the caller's own stack may be freed at any moment. */
#pragma once

#include "sigsafe/jvm_layout.h"
#include "sigsafe/raw_frame.h"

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

static inline uint32_t blob_compile_id(uintptr_t blob)
{
    return (uint32_t)int_at(blob, jvm_layout.nmethod.compile_id) & RAW_COMPILE_ID_MASK;
}

static inline uintptr_t blob_place(uintptr_t blob, struct blob_place place)
{
    return (place.pointer == ABSENT ? blob : word_at(blob, place.pointer)) +
           (place.offset == ABSENT ? 0 : int_at(blob, place.offset));
}

/* Deoptimisation replaces a return address with this one, and saves the old one in the frame. */
static inline bool blob_deoptimises_at(uintptr_t blob, uintptr_t pc)
{
    return pc == blob_place(blob, jvm_layout.nmethod.deopt_handlers[0]) ||
           pc == blob_place(blob, jvm_layout.nmethod.deopt_handlers[1]);
}

/* Return addresses into compiled methods that have been seen before. An entry gives the frame's
 * size and its raw frame at once, and spares a walk the cache misses of the method's header.
 * Code that was on a stack is not freed and replaced within a few milliseconds and without a
 * collection, so an entry is checked against the header only once in such an era. */
enum {
    CALL_SITE_BITS = 13,
    CALL_SITE_ERA_SHIFT = 25
};

/* Two walks may write at once, so each word says which address it is for. */
struct call_site {
    _Alignas(16) _Atomic uint64_t raw_frame;
    _Atomic uint64_t facts;
};

union call_site_facts {
    struct {
        uint64_t frame_words : 12, distance : 20, era : 16, offset : 16;
    };
    uint64_t word;
};

extern struct call_site code_call_sites[1 << CALL_SITE_BITS];

static inline struct call_site *call_site_for(uintptr_t pc)
{
    uint32_t offset = (uint32_t)(pc - jvm_layout.code_low);
    return &code_call_sites[offset * 0x9e3779b1U >> (32 - CALL_SITE_BITS)];
}

/* The present era. */
uint16_t code_era(void);
void code_remember_call_site(uintptr_t pc, uintptr_t blob, uint64_t raw_frame, uint16_t era);

/* False for an address that is not known. `pc` is in the code cache. */
static inline bool code_recall_call_site(uintptr_t pc, uint16_t era, uint64_t *raw_frame,
                                         int32_t *frame_words)
{
    struct call_site *site = call_site_for(pc);
    uint32_t offset = (uint32_t)(pc - jvm_layout.code_low);
    union call_site_facts facts = {.word =
                                       atomic_load_explicit(&site->facts, memory_order_relaxed)};
    *raw_frame = atomic_load_explicit(&site->raw_frame, memory_order_relaxed);
    *frame_words = facts.frame_words;
    if ((uint32_t)*raw_frame != offset || facts.offset != (uint16_t)offset || !facts.frame_words)
        return false;
    if (facts.era == era)
        return true;
    uintptr_t blob = pc - facts.distance;
    if (!code_is_readable(blob - jvm_layout.heap_block.size, facts.distance) ||
        !blob_is_used(blob) || blob_compile_id(blob) != (*raw_frame >> 32 & RAW_COMPILE_ID_MASK))
        return false;
    facts.era = era;
    atomic_store_explicit(&site->facts, facts.word, memory_order_relaxed);
    return true;
}
