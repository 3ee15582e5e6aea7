/* The constants of an exported JFR file. Each function returns a key, and adds the constant to the
 * open chunk if that lacks it. A key means the same in every chunk, as JDK 17 and later need.
 * Zeroed, but for the functions, is empty. */
#pragma once

#include "base/map.h"
#include "model/functions.h"
#include "output/jfr_metadata.h"

struct jfr_pool {
    struct buffer entries;
    struct map keys; /* those in the open chunk */
};

/* A frame as a stack holds it. Stacks repeat few frames many times. */
struct jfr_frame {
    uint32_t chunk; /* the last one that has its method, from 1; 0 until the frame is encoded */
    uint8_t size, bytes[2 * VARINT_MAX_BYTES];
};

struct jfr_pools {
    struct functions *functions;
    struct jfr_pool pools[TYPE_STACK_TRACE + 1];
    struct intern texts;
    struct intern stacks; /* of the open chunk */
    uint64_t earlier_stacks;
    uint32_t earlier_chunks;
    ARRAY(struct jfr_frame) frames; /* by the catalog's id */
    struct buffer scratch;
};

/* For the types that wrap one string. */
uint64_t jfr_text_key(struct jfr_pools *pools, enum jfr_type_id type, const char *text);
uint64_t jfr_class_key(struct jfr_pools *pools, const char *name);
/* Both give 0, which reads as null, for none. */
uint64_t jfr_thread_key(struct jfr_pools *pools, uint32_t thread);
uint64_t jfr_stack_key(struct jfr_pools *pools, struct stack stack);

/* Appends the checkpoint event, and starts the next chunk's. */
void jfr_put_checkpoint(struct jfr_pools *pools, struct buffer *out);
size_t jfr_pools_bytes(const struct jfr_pools *pools);
void jfr_pools_free(struct jfr_pools *pools);
