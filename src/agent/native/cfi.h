/* Reads a library's call frame information (.eh_frame) through libunwind, as rows of rules. */
#pragma once

#include "agent/native/image.h"
#include "base/array.h"

/* A rule holds from `start` to the next row's start. */
struct cfi_row {
    uintptr_t start;
    uint32_t rule;
};

struct cfi_reader;

/* NULL when memory runs out. */
struct cfi_reader *cfi_open(void);
void cfi_close(struct cfi_reader *reader);
/* The rows that cover [start, end), the first at `start`; valid until the next call.
 * NULL when the library was unloaded or memory ran out. */
const struct cfi_row *cfi_read(struct cfi_reader *reader, const struct image *image,
                               uintptr_t start, uintptr_t end, size_t *count);
