/* Turns the stacks, threads and classes that JFR events refer to into the catalog's. Each is worked
 * out once in a chunk. After a failure, which the source or the chunk shows, results are empty. */
#pragma once

#include "reader/jfr/chunk.h"

/* Zeroed, but for the chunk, is empty. */
struct jfr_constants {
    struct jfr_chunk *chunk;
    ARRAY(uint32_t) stacks; /* each a depth and then its frames */
    ARRAY(const char *) classes;
    struct cached_frame *frame_cache;
    size_t cache_mask;
};

/* That of the field stackTrace; valid until the next call. */
struct stack jfr_stack(struct jfr_constants *constants, const struct jfr_record *event);
uint32_t jfr_thread(struct jfr_constants *constants, const struct jfr_record *event,
                    enum jfr_field_name name);
/* As Java source writes it: "byte[]". */
const char *jfr_class(struct jfr_constants *constants, const struct jfr_record *event,
                      enum jfr_field_name name);
void jfr_constants_free(struct jfr_constants *constants);
