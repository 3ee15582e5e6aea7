/* Memory in which Java threads write events themselves, with no call for each. A thread owns a
 * batch until it is full or the thread ends, and the writer reads behind it. Nobody waits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* sampler.Batch repeats these numbers and the layout. */
enum {
    BATCH_BYTES = 8192,
    BATCH_COUNT = 4096,
    BATCH_SPACE_BYTES = BATCH_BYTES * BATCH_COUNT
};

/* All batches, which stay mapped for good. NULL if there is no address space. */
void *batches_space(void);

/* The offset of the calling thread's batch in that space: of a new one if `is_full`. -1 when the
 * writer is too far behind, or for a thread that has declined. */
int32_t batches_own(uint64_t java_id, bool is_full);
/* For C: where the calling thread can write `size` bytes, or NULL; then where it has stopped. */
uint8_t *batches_reserve(size_t size);
void batches_publish(const uint8_t *end);
/* The calling thread writes to no batch from now on. */
void batches_decline(void);

/* Visits the whole records that have been written since the last time, each thread's in order. */
void batches_drain(void (*visit)(uint32_t tid, const uint8_t *records, size_t size));
