/* The functions of one library, by address. A zeroed table is empty.
 * Loading is one pass without sorting, and a large string table is read only where it is needed. */
#pragma once

#include "agent/native/elf_file.h"
#include "base/array.h"

struct symbol {
    uint32_t start; /* from the table's `base` */
    uint32_t size : 31;
    uint32_t size_is_guess : 1; /* the symbol has none, as is common in assembly code */
    uint32_t name;
    uint32_t next; /* that starts in the same bucket of addresses, as an index + 1 */
};

struct symbols {
    uint64_t base, span; /* the code, in the file's addresses */
    struct {
        struct symbol *items;
        size_t count, capacity;
    } functions;
    uint32_t *first_in_bucket; /* an index + 1 */
    uint32_t largest_size;
    bool has_locals; /* so no function is likely to be missing */

    char *names;
    size_t names_size;
    /* Where the rest of the names are, while some are unread. */
    bool *chunk_is_read;
    char *path;
    struct stat status;
    uint64_t names_offset;
};

/* These leave the table empty, and return false, when they find no function. */

/* From the file's section of type SHT_SYMTAB or SHT_DYNSYM. */
bool symbols_from_file(struct symbols *symbols, const struct image *image,
                       const struct elf_file *file, const char *path, uint32_t section_type);
/* The exported ones, from memory. */
bool symbols_from_image(struct symbols *symbols, const struct image *image);

/* The name of the function that holds this address of the file, or NULL. */
const char *symbols_find(struct symbols *symbols, uint64_t address);
void symbols_free(struct symbols *symbols);
