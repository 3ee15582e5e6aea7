#include "agent/native/symbols.h"

#include "agent/native/dynamic_table.h"
#include "base/pages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_SYMBOLS = 1 << 24,
    MAX_NAMES_BYTES = 1 << 30,
    MAX_CODE_BYTES = INT32_MAX,
    MAX_GUESSED_SIZE = 4096,
    MAX_NAME_BYTES = 16 * 1024,
    BUCKET_BYTES = 512,
    SYMBOLS_PER_READ = 1024,
    NAME_CHUNK_BYTES = 32 * 1024,
    NAMES_READ_AT_ONCE_BYTES = 256 * 1024,
    MAPPED_BYTES = 64 * 1024
};

/* Zeroed, with a spare byte at its end. The JVM's own tables take megabytes. Once glibc has seen so
 * large a block freed, it serves the next from an arena, which keeps the memory after the recording
 * has stopped. */
static void *table_new(size_t size)
{
    return size < MAPPED_BYTES ? calloc(1, size + 1) : pages_reserve(size + 1);
}

static void table_free(void *table, size_t size)
{
    if (size < MAPPED_BYTES)
        free(table);
    else if (table)
        munmap(table, size + 1);
}

static size_t bucket_table_bytes(const struct symbols *symbols)
{
    return (symbols->span / BUCKET_BYTES + 1) * sizeof *symbols->first_in_bucket;
}

void symbols_free(struct symbols *symbols)
{
    table_free(symbols->functions.items, symbols->functions.capacity * sizeof(struct symbol));
    table_free(symbols->first_in_bucket, bucket_table_bytes(symbols));
    table_free(symbols->names, symbols->names_size);
    free(symbols->chunk_is_read);
    free(symbols->path);
    *symbols = (struct symbols){0};
}

static bool prepare(struct symbols *symbols, const struct image *image, uint64_t count,
                    uint64_t names_size)
{
    symbols->base = image->code_start - image->bias;
    symbols->span = image->code_end - image->code_start;
    symbols->names_size = names_size;
    if (count > MAX_SYMBOLS || names_size > MAX_NAMES_BYTES || symbols->span > MAX_CODE_BYTES)
        return false;
    /* Reserved for the worst case; only the part that gets used becomes resident. */
    symbols->first_in_bucket = table_new(bucket_table_bytes(symbols));
    symbols->names = table_new(names_size);
    symbols->functions.items = table_new(count * sizeof(struct symbol));
    symbols->functions.capacity = count;
    return symbols->first_in_bucket && symbols->names && symbols->functions.items;
}

/* A function without a size ends with its section at the latest. */
static uint64_t guess_size(const struct elf_file *file, const Elf64_Sym *entry)
{
    if (!file || entry->st_shndx >= file->section_count)
        return 0;
    const Elf64_Shdr *section = &file->sections[entry->st_shndx];
    uint64_t into_section = entry->st_value - section->sh_addr;
    return into_section < section->sh_size ? MIN(section->sh_size - into_section, MAX_GUESSED_SIZE)
                                           : 0;
}

static void add_function(struct symbols *symbols, const struct elf_file *file,
                         const Elf64_Sym *entry)
{
    unsigned type = ELF64_ST_TYPE(entry->st_info);
    uint64_t start = entry->st_value - symbols->base;
    if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) || !entry->st_shndx ||
        start >= symbols->span || !entry->st_name || entry->st_name >= symbols->names_size ||
        (type == STT_NOTYPE && !entry->st_size && ELF64_ST_BIND(entry->st_info) == STB_LOCAL))
        return;
    uint64_t size = entry->st_size ? entry->st_size : guess_size(file, entry);
    uint32_t bounded_size = (uint32_t)MIN(size, symbols->span - start);
    uint32_t *first = &symbols->first_in_bucket[start / BUCKET_BYTES];
    symbols->functions.items[symbols->functions.count++] =
        (struct symbol){(uint32_t)start, bounded_size, !entry->st_size, entry->st_name, *first};
    *first = (uint32_t)symbols->functions.count;
    symbols->largest_size = MAX(symbols->largest_size, bounded_size);
    symbols->has_locals |= ELF64_ST_BIND(entry->st_info) == STB_LOCAL;
}

/* Reads from the file, or without one from the image. */
static bool add_functions(struct symbols *symbols, const struct image *image,
                          const struct elf_file *file, uint64_t position, uint64_t count)
{
    Elf64_Sym entries[SYMBOLS_PER_READ];
    for (uint64_t done = 0; done < count; done += SYMBOLS_PER_READ) {
        size_t batch = MIN(count - done, SYMBOLS_PER_READ);
        uint64_t from = position + done * sizeof *entries;
        if (file ? !elf_read(file, from, entries, batch * sizeof *entries)
                 : image_read(image, from, entries, batch * sizeof *entries) != IMAGE_READ)
            return false;
        for (size_t i = 0; i < batch; i++)
            add_function(symbols, file, &entries[i]);
    }
    return symbols->functions.count;
}

static bool keep_if(struct symbols *symbols, bool loaded)
{
    if (!loaded)
        symbols_free(symbols);
    return loaded;
}

static bool prepare_names(struct symbols *symbols, const struct elf_file *file, const char *path,
                          uint64_t offset)
{
    if (symbols->names_size <= NAMES_READ_AT_ONCE_BYTES)
        return elf_read(file, offset, symbols->names, symbols->names_size);
    symbols->names_offset = offset;
    symbols->status = file->status;
    symbols->path = strdup(path);
    symbols->chunk_is_read = calloc(symbols->names_size / NAME_CHUNK_BYTES + 1, sizeof(bool));
    return symbols->path && symbols->chunk_is_read;
}

bool symbols_from_file(struct symbols *symbols, const struct image *image,
                       const struct elf_file *file, const char *path, uint32_t section_type)
{
    const Elf64_Shdr *table = elf_section(file, section_type);
    if (!table || table->sh_link >= file->section_count)
        return false;
    const Elf64_Shdr *names = &file->sections[table->sh_link];
    uint64_t count = table->sh_size / sizeof(Elf64_Sym);
    return keep_if(symbols, MAX(table->sh_size, names->sh_size) <= (uint64_t)file->status.st_size &&
                                prepare(symbols, image, count, names->sh_size) &&
                                add_functions(symbols, image, file, table->sh_offset, count) &&
                                prepare_names(symbols, file, path, names->sh_offset) &&
                                elf_is_unchanged(file, &file->status));
}

bool symbols_from_image(struct symbols *symbols, const struct image *image)
{
    struct dynamic_table table;
    return keep_if(symbols, dynamic_table_find(&table, image) &&
                                prepare(symbols, image, table.count, table.names_size) &&
                                add_functions(symbols, image, NULL, table.symbols, table.count) &&
                                image_read(image, table.names, symbols->names, table.names_size) ==
                                    IMAGE_READ);
}

static bool read_chunk(struct symbols *symbols, size_t chunk)
{
    struct elf_file file;
    if (symbols->chunk_is_read[chunk] || !elf_open(&file, symbols->path))
        return symbols->chunk_is_read[chunk];
    size_t start = chunk * NAME_CHUNK_BYTES;
    symbols->chunk_is_read[chunk] =
        elf_read(&file, symbols->names_offset + start, symbols->names + start,
                 MIN(symbols->names_size - start, NAME_CHUNK_BYTES)) &&
        elf_is_unchanged(&file, &symbols->status);
    elf_close(&file);
    return symbols->chunk_is_read[chunk];
}

static const char *name_of(struct symbols *symbols, const struct symbol *symbol)
{
    for (size_t at = symbol->name; symbols->chunk_is_read && at < symbols->names_size;) {
        size_t chunk = at / NAME_CHUNK_BYTES;
        size_t end = MIN((chunk + 1) * NAME_CHUNK_BYTES, symbols->names_size);
        if (!read_chunk(symbols, chunk))
            return NULL;
        at = memchr(symbols->names + at, 0, end - at) ? SIZE_MAX : end;
    }
    const char *name = symbols->names + symbol->name;
    return *name && strnlen(name, MAX_NAME_BYTES) < MAX_NAME_BYTES ? name : NULL;
}

/* Of two names for one function, people know "malloc" better than "__libc_malloc". */
static bool is_plainer(const char *name, const char *other)
{
    if (!name || !other)
        return name;
    size_t underscores = strspn(name, "_");
    size_t other_underscores = strspn(other, "_");
    if (underscores != other_underscores)
        return underscores < other_underscores;
    return strcspn(name, "@") < strcspn(other, "@");
}

struct search {
    uint32_t offset;
    const struct symbol *holder;  /* the innermost with a size that holds the offset */
    const struct symbol *nearest; /* the last that starts at or before it */
};

static void consider(struct symbols *symbols, struct search *search, const struct symbol *symbol)
{
    if (symbol->start > search->offset)
        return;
    const struct symbol *nearest = search->nearest;
    if (!nearest || symbol->start > nearest->start ||
        (symbol->start == nearest->start && !symbol->size_is_guess))
        search->nearest = symbol;
    if (symbol->size_is_guess || search->offset - symbol->start >= symbol->size)
        return;
    const struct symbol *holder = search->holder;
    if (!holder || symbol->start > holder->start ||
        (symbol->start == holder->start &&
         is_plainer(name_of(symbols, symbol), name_of(symbols, holder))))
        search->holder = symbol;
}

const char *symbols_find(struct symbols *symbols, uint64_t address)
{
    if (address - symbols->base >= symbols->span)
        return NULL;
    struct search search = {.offset = (uint32_t)(address - symbols->base)};
    size_t lowest = (search.offset - MIN(search.offset, symbols->largest_size)) / BUCKET_BYTES;
    for (size_t bucket = search.offset / BUCKET_BYTES + 1; !search.holder && bucket-- > lowest;)
        for (uint32_t id = symbols->first_in_bucket[bucket]; id;) {
            consider(symbols, &search, &symbols->functions.items[id - 1]);
            id = symbols->functions.items[id - 1].next;
        }
    if (search.holder)
        return name_of(symbols, search.holder);
    /* Only where no function is missing can one be taken to reach as far as the next. */
    const struct symbol *nearest = search.nearest;
    bool reaches = symbols->has_locals && nearest && search.offset - nearest->start < nearest->size;
    return reaches ? name_of(symbols, nearest) : NULL;
}
