/* A library's file as symbols are read from it, and the same bytes as a list of kernel symbols. */
#include "agent/native/kernel_symbols.h"
#include "agent/native/symbols.h"
#include "support/fuzz.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void check_name(const char *name, size_t input_size)
{
    if (name && strlen(name) > input_size)
        abort();
}

static void look_up(struct symbols *symbols, size_t input_size)
{
    for (uint64_t address = 0; address < 0x3000; address += 97)
        check_name(symbols_find(symbols, address), input_size);
    symbols_free(symbols);
}

static void read_as_file(const char *path, size_t size)
{
    struct image image = {.code_start = 0x40, .code_end = 0x2800, .build_id.size = 20};
    struct elf_file file;
    if (!elf_open(&file, path))
        return;
    struct debug_link link;
    if (elf_debug_link(&file, &link)) {
        check_name(link.name, size);
        elf_has_checksum(&file, link.checksum);
    }
    elf_matches_image(&file, &image);
    const uint32_t types[] = {SHT_SYMTAB, SHT_DYNSYM};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        struct symbols symbols = {0};
        symbols_from_file(&symbols, &image, &file, path, types[i]);
        look_up(&symbols, size);
    }
    elf_close(&file);
}

/* The input stands in for the memory of a library that starts with its dynamic section. */
static void read_as_memory(const uint8_t *data, size_t size)
{
    static _Alignas(IMAGE_PAGE_BYTES) uint8_t memory[3 * IMAGE_PAGE_BYTES];
    memset(memory, 0, sizeof memory);
    memcpy(memory, data, size < sizeof memory ? size : sizeof memory);
    uintptr_t start = (uintptr_t)memory;
    struct image image = {.bias = start,
                          .start = start,
                          .end = start + sizeof memory,
                          .code_start = start,
                          .code_end = start + sizeof memory,
                          .dynamic = start};
    struct symbols symbols = {0};
    symbols_from_image(&symbols, &image);
    look_up(&symbols, size);
}

static void read_as_kernel_symbols(const char *path, size_t size)
{
    FILE *file = fopen(path, "re");
    if (!file)
        abort();
    struct kernel_symbols table = {0};
    kernel_symbols_read(&table, file);
    (void)fclose(file);
    for (size_t i = 0; i < table.symbols.count; i++)
        check_name(kernel_symbols_find(&table, table.symbols.items[i].address), size);
    kernel_symbols_free(&table);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int descriptor = memfd_create("input", MFD_CLOEXEC);
    if (descriptor < 0 || write(descriptor, data, size) != (ssize_t)size)
        abort();
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    read_as_file(path, size);
    read_as_memory(data, size);
    read_as_kernel_symbols(path, size);
    close(descriptor);
    return 0;
}
