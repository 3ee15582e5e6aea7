/* The way of a custom event from Java to the writer: through a batch, or, when it needs a stack or
 * finds no room there, through a ring. */
#pragma once

#include <stdint.h>

/* An event as sampler.CustomType writes it, with no alignment. The fields after the stack follow:
 * eight bytes, or a text and its NUL. Then come a virtual thread's name, and, in a
 * batch, the thread's labels. */
struct custom_record {
    uint32_t size, index;
    int64_t start_ns, duration_ns;
    uint64_t virtual_id; /* or 0 */
};

/* Emits a record of the calling thread, which is in a JNI method. */
void custom_record_commit(const uint8_t *bytes);
/* Delivers what the batches hold. Needs the engine's lock. */
void custom_records_drain(void);
/* Drops it instead. */
void custom_records_discard(void);
