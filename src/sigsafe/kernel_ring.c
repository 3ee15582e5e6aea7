#include "sigsafe/kernel_ring.h"

#include "sigsafe/raw_frame.h"

#include <linux/perf_event.h>
#include <string.h>

static uint64_t word_in(const struct perf_event_mmap_page *page, uint64_t position)
{
    const uint8_t *data = (const uint8_t *)page + KERNEL_RING_PAGE_BYTES;
    return *(const uint64_t *)(data + position % KERNEL_RING_DATA_BYTES);
}

bool kernel_ring_next(void *ring, uint64_t words[MAX_KERNEL_FRAMES], uint32_t *count)
{
    struct perf_event_mmap_page *page = ring;
    uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
    for (uint64_t tail = page->data_tail; tail < head;) {
        struct perf_event_header header;
        uint64_t first = word_in(page, tail);
        memcpy(&header, &first, sizeof header);
        if (!header.size)
            break;
        /* After the header and the chain's length, addresses and marks of context. */
        *count = 0;
        for (uint64_t at = 16; at < header.size && *count < MAX_KERNEL_FRAMES; at += 8) {
            uint64_t address = word_in(page, tail + at);
            if (address < PERF_CONTEXT_MAX) {
                words[*count] = raw_frame(RAW_KERNEL, address - (*count > 0));
                ++*count;
            }
        }
        tail += header.size;
        __atomic_store_n(&page->data_tail, tail, __ATOMIC_RELEASE);
        if (header.type == PERF_RECORD_SAMPLE)
            return true;
    }
    return false;
}
