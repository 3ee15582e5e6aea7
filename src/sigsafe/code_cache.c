#include "sigsafe/code_cache.h"

#include "base/time.h"
#include "sigsafe/capture.h"

enum {
    FREE_SEGMENT = 0xff
};

/* Until the key is known, it is one that nobody has. */
struct jvm_layout jvm_layout = {.thread_key = (pthread_key_t)-1};
struct call_site code_call_sites[1 << CALL_SITE_BITS];

static const struct code_heap *heap_of(uintptr_t address)
{
    for (int i = 0; i < jvm_layout.heap_count; i++)
        if (address >= jvm_layout.heaps[i].low && address < *jvm_layout.heaps[i].high)
            return &jvm_layout.heaps[i];
    return NULL;
}

bool code_is_readable(uintptr_t address, size_t size)
{
    const struct code_heap *heap = heap_of(address);
    return heap && size <= *heap->high - address;
}

uintptr_t code_find_blob(uintptr_t pc)
{
    const struct code_heap *heap = heap_of(pc);
    if (!heap)
        return 0;
    /* A growing heap commits its memory before its map, and both before it hands out a block. */
    size_t segment = (pc - heap->low) >> heap->segment_shift;
    if ((uintptr_t)(heap->segment_map + segment) >= *heap->segment_map_high)
        return 0;
    /* Each byte of the map says how far back to step, towards the block's first segment. */
    for (uint8_t back; (back = byte_at((uintptr_t)heap->segment_map + segment, 0));) {
        if (back == FREE_SEGMENT || back > segment)
            return 0;
        segment -= back;
    }
    uintptr_t blob = heap->low + (segment << heap->segment_shift) + jvm_layout.heap_block.size;
    bool holds = blob + jvm_layout.nmethod.header_size <= *heap->high && blob_is_used(blob) &&
                 pc - blob < (uint32_t)int_at(blob, jvm_layout.blob.size);
    return holds ? blob : 0;
}

uint16_t code_era(void)
{
    return (uint16_t)((now_ns() >> CALL_SITE_ERA_SHIFT) + capture_state.gc_count);
}

void code_remember_call_site(uintptr_t pc, uintptr_t blob, uint64_t raw_frame, uint16_t era)
{
    int32_t frame_words = blob_frame_words(blob);
    union call_site_facts facts = {.frame_words = frame_words,
                                   .distance = pc - blob,
                                   .era = era,
                                   .offset = pc - jvm_layout.code_low};
    if (facts.frame_words != frame_words || facts.distance != pc - blob)
        return;
    atomic_store_explicit(&call_site_for(pc)->raw_frame, raw_frame, memory_order_relaxed);
    atomic_store_explicit(&call_site_for(pc)->facts, facts.word, memory_order_relaxed);
}
