#include "agent/native/dynamic_table.h"

#include <sys/param.h>

static bool read_word(const struct image *image, uintptr_t address, uint32_t *word)
{
    return image_read(image, address, word, sizeof *word) == IMAGE_READ;
}

/* A GNU hash table does not state the number of symbols: they end with its last chain. */
static uint64_t count_by_gnu_hash(const struct image *image, uintptr_t address)
{
    struct {
        uint32_t bucket_count, first_hashed, filter_words, filter_shift;
    } header;
    if (image_read(image, address, &header, sizeof header) != IMAGE_READ)
        return 0;
    uintptr_t buckets = address + sizeof header + header.filter_words * sizeof(uint64_t);
    /* Chains lie in the order of their buckets, and an empty bucket holds 0. */
    uint32_t last = 0;
    for (size_t bucket = header.bucket_count; !last && bucket--;)
        if (!read_word(image, buckets + bucket * sizeof last, &last))
            return 0;
    uintptr_t chains = buckets + header.bucket_count * sizeof last;
    uint32_t hash;
    for (uint64_t symbol = last; last; symbol++) {
        if (!read_word(image, chains + (symbol - header.first_hashed) * sizeof hash, &hash))
            return 0;
        if (hash & 1)
            return symbol + 1;
    }
    return 0;
}

bool dynamic_table_find(struct dynamic_table *table, const struct image *image)
{
    *table = (struct dynamic_table){0};
    Elf64_Dyn entry;
    for (uintptr_t at = image->dynamic;
         image_read(image, at, &entry, sizeof entry) == IMAGE_READ && entry.d_tag != DT_NULL;
         at += sizeof entry) {
        /* The loader relocates these pointers, but not in the read-only vDSO. */
        uintptr_t address = entry.d_un.d_ptr + (entry.d_un.d_ptr < image->start ? image->bias : 0);
        uint32_t chain_count;
        if (entry.d_tag == DT_SYMTAB)
            table->symbols = address;
        else if (entry.d_tag == DT_STRTAB)
            table->names = address;
        else if (entry.d_tag == DT_STRSZ)
            table->names_size = MIN(entry.d_un.d_val, image->end - image->start);
        else if (entry.d_tag == DT_GNU_HASH)
            table->count = count_by_gnu_hash(image, address);
        else if (entry.d_tag == DT_HASH && read_word(image, address + 4, &chain_count))
            table->count = chain_count;
    }
    return table->symbols && table->names && table->count;
}
