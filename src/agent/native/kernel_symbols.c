#include "agent/native/kernel_symbols.h"

#include <string.h>

enum {
    MAX_LINE_BYTES = 1024,
    MAX_NAMES_BYTES = 64 << 20,
    /* The file gives no sizes, and code that is loaded later is not in it. */
    MAX_FUNCTION_BYTES = 64 * 1024,
    /* Up to this many symbols at address 0 can be real. */
    MAX_LEADING_ZEROS = 16
};

static int compare_symbols(const void *left, const void *right)
{
    const struct kernel_symbol *one = left;
    const struct kernel_symbol *other = right;
    if (one->address != other->address)
        return one->address < other->address ? -1 : 1;
    return (one->name > other->name) - (one->name < other->name);
}

/* `rest` is " T name", perhaps followed by a module. */
static bool add_symbol(struct kernel_symbols *table, uint64_t address, const char *rest)
{
    if (strnlen(rest, 4) < 4)
        return true;
    const char *name = rest + 3;
    /* Padding comes before every function, and is never run. */
    if (!strncmp(name, "__pfx_", strlen("__pfx_")))
        return true;
    struct kernel_symbol symbol = {.address = address};
    if (strchr("tTwW", rest[1]) && strcmp(name, "_etext\n") != 0) {
        symbol.name = (uint32_t)table->names.size;
        buffer_append(&table->names, name, strcspn(name, " \t\n"));
        buffer_byte(&table->names, 0);
    }
    return !table->names.failed && table->names.size < MAX_NAMES_BYTES &&
           array_push(&table->symbols, symbol);
}

/* Of a run of symbols that are not code, only the first says anything. */
static void drop_data(struct kernel_symbols *table)
{
    struct kernel_symbol *symbols = table->symbols.items;
    size_t kept = 0;
    for (size_t i = 0; i < table->symbols.count; i++)
        if (symbols[i].name || (kept && symbols[kept - 1].name))
            symbols[kept++] = symbols[i];
    table->symbols.count = kept;
}

void kernel_symbols_read(struct kernel_symbols *table, FILE *file)
{
    buffer_byte(&table->names, 0);
    char line[MAX_LINE_BYTES];
    for (size_t zeros = 0; fgets(line, sizeof line, file);) {
        char *rest;
        uint64_t address = strtoull(line, &rest, 16);
        zeros += !address && !table->symbols.count;
        if (zeros > MAX_LEADING_ZEROS || (address && !add_symbol(table, address, rest))) {
            kernel_symbols_free(table);
            return;
        }
    }
    if (table->symbols.count)
        qsort(table->symbols.items, table->symbols.count, sizeof *table->symbols.items,
              compare_symbols);
    drop_data(table);
}

const char *kernel_symbols_find(const struct kernel_symbols *table, uint64_t address)
{
    size_t after = 0;
    for (size_t high = table->symbols.count; after < high;) {
        size_t middle = (after + high) / 2;
        if (table->symbols.items[middle].address <= address)
            after = middle + 1;
        else
            high = middle;
    }
    if (!after)
        return NULL;
    struct kernel_symbol symbol = table->symbols.items[after - 1];
    if (!symbol.name || address - symbol.address >= MAX_FUNCTION_BYTES)
        return NULL;
    return (const char *)table->names.bytes + symbol.name;
}

void kernel_symbols_free(struct kernel_symbols *table)
{
    array_free(&table->symbols);
    buffer_free(&table->names);
}
