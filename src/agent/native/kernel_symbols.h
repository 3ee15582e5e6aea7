/* The kernel's functions, from a file like /proc/kallsyms. A zeroed table is empty. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

#include <stdio.h>

struct kernel_symbol {
    uint64_t address;
    uint32_t name; /* an offset into `names`; 0 where code ends */
} __attribute__((packed, aligned(4)));

struct kernel_symbols {
    ARRAY(struct kernel_symbol) symbols;
    struct buffer names;
};

/* The table stays empty when the kernel hides its addresses. */
void kernel_symbols_read(struct kernel_symbols *table, FILE *file);
/* NULL when no function is known to hold the address. */
const char *kernel_symbols_find(const struct kernel_symbols *table, uint64_t address);
void kernel_symbols_free(struct kernel_symbols *table);
