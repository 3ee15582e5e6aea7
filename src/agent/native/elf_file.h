/* An ELF file that cannot be trusted, and that may change while it is read. It is read with pread,
 * never mapped, and holds a descriptor only between `elf_open` and `elf_close`. */
#pragma once

#include "agent/native/image.h"

#include <sys/stat.h>

struct elf_file {
    int descriptor;
    struct stat status;
    Elf64_Shdr *sections;
    size_t section_count, section_names;
};

/* False, with nothing to close, unless it is a regular file in 64-bit ELF format. */
bool elf_open(struct elf_file *file, const char *path);
void elf_close(struct elf_file *file);
bool elf_read(const struct elf_file *file, uint64_t offset, void *out, size_t size);
/* Whether the file is the one that `status` was taken from, and still has the same contents. */
bool elf_is_unchanged(const struct elf_file *file, const struct stat *status);
/* Whether the image was loaded from this file, or from a copy of it. */
bool elf_matches_image(const struct elf_file *file, const struct image *image);
bool elf_has_build_id(const struct elf_file *file, const struct build_id *id);
bool elf_has_checksum(const struct elf_file *file, uint32_t checksum);
/* The first section of that type, or NULL. */
const Elf64_Shdr *elf_section(const struct elf_file *file, uint32_t type);

struct debug_link {
    char name[264];
    uint32_t checksum;
};

bool elf_debug_link(const struct elf_file *file, struct debug_link *link);
