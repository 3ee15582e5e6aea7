#include "agent/native/symbol_search.h"

#include "base/buffer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct search {
    struct symbols *symbols;
    const struct image *image;
    const char *debug_root;
};

/* Consumes the path. `link` vouches for the file when the image has no build id. */
static bool try_debug_file(const struct search *search, struct buffer *path,
                           const struct debug_link *link)
{
    const struct build_id *id = &search->image->build_id;
    struct elf_file file;
    bool loaded = false;
    if (elf_open(&file, buffer_string(path))) {
        bool belongs = link && !id->size ? elf_has_checksum(&file, link->checksum)
                                         : elf_has_build_id(&file, id);
        loaded = belongs && symbols_from_file(search->symbols, search->image, &file,
                                              buffer_string(path), SHT_SYMTAB);
        elf_close(&file);
    }
    buffer_free(path);
    return loaded;
}

static bool try_build_id(const struct search *search)
{
    const struct build_id *id = &search->image->build_id;
    if (!id->size)
        return false;
    struct buffer path = {0};
    buffer_printf(&path, "%s/.build-id/%02x/", search->debug_root, id->bytes[0]);
    for (size_t i = 1; i < id->size; i++)
        buffer_printf(&path, "%02x", id->bytes[i]);
    buffer_text(&path, ".debug");
    return try_debug_file(search, &path, NULL);
}

static bool try_debug_link(const struct search *search, const struct elf_file *file,
                           const char *path)
{
    struct debug_link link;
    char *real_path = elf_debug_link(file, &link) ? realpath(path, NULL) : NULL;
    if (!real_path)
        return false;
    int folder_size = (int)(basename(real_path) - real_path);
    const char *const places[][2] = {{"", ""}, {"", ".debug/"}, {search->debug_root, ""}};
    bool loaded = false;
    for (size_t i = 0; i < COUNT_OF(places) && !loaded; i++) {
        struct buffer candidate = {0};
        buffer_printf(&candidate, "%s%.*s%s%s", places[i][0], folder_size, real_path, places[i][1],
                      link.name);
        loaded = try_debug_file(search, &candidate, &link);
    }
    free(real_path);
    return loaded;
}

static bool try_own_file(const struct search *search, const char *path)
{
    struct elf_file file;
    if (!elf_open(&file, path))
        return false;
    bool loaded = elf_matches_image(&file, search->image) &&
                  (symbols_from_file(search->symbols, search->image, &file, path, SHT_SYMTAB) ||
                   try_build_id(search) || try_debug_link(search, &file, path) ||
                   symbols_from_file(search->symbols, search->image, &file, path, SHT_DYNSYM));
    elf_close(&file);
    return loaded;
}

/* The kernel knows where a file is now, whatever relative path it was loaded by, and lets a
 * privileged process open it even after it was deleted. */
static bool try_mapped_file(const struct search *search)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return false;
    char *line = NULL;
    size_t capacity = 0;
    uintptr_t start = 0;
    uintptr_t end = 0;
    while (end <= search->image->start && getline(&line, &capacity, maps) > 0) {
        char *dash;
        start = strtoul(line, &dash, 16);
        end = strtoul(dash + 1, NULL, 16);
    }
    (void)fclose(maps);
    char *path = end > search->image->start ? strchr(line, '/') : NULL;
    bool loaded = false;
    if (path) {
        path[strcspn(path, "\n")] = 0;
        char link[64];
        (void)snprintf(link, sizeof link, "/proc/self/map_files/%" PRIxPTR "-%" PRIxPTR, start,
                       end);
        loaded = try_own_file(search, path) || try_own_file(search, link);
    }
    free(line);
    return loaded;
}

void symbols_search(struct symbols *symbols, const struct image *image, const char *path,
                    const char *debug_root)
{
    struct search search = {symbols, image, debug_root};
    bool has_file = strchr(path, '/');
    if (!(has_file && (try_own_file(&search, path) || try_mapped_file(&search))) &&
        !try_build_id(&search))
        symbols_from_image(symbols, image);
}
