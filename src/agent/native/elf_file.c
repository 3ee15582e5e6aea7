#include "agent/native/elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <lzma.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <xxhash.h>

bool elf_read(const struct elf_file *file, uint64_t offset, void *out, size_t size)
{
    return offset <= (uint64_t)file->status.st_size &&
           TEMP_FAILURE_RETRY(pread(file->descriptor, out, size, (off_t)offset)) == (ssize_t)size;
}

static bool read_sections(struct elf_file *file)
{
    Elf64_Ehdr header;
    if (!elf_read(file, 0, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_shentsize != sizeof(Elf64_Shdr) || !header.e_shnum)
        return false;
    file->section_count = header.e_shnum;
    file->section_names = header.e_shstrndx;
    file->sections = calloc(file->section_count, sizeof(Elf64_Shdr));
    return file->sections &&
           elf_read(file, header.e_shoff, file->sections, file->section_count * sizeof(Elf64_Shdr));
}

bool elf_open(struct elf_file *file, const char *path)
{
    /* Something else may have taken the file's name, and opening a FIFO would wait for a writer. */
    *file =
        (struct elf_file){.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)};
    if (file->descriptor < 0)
        return false;
    if (!fstat(file->descriptor, &file->status) && S_ISREG(file->status.st_mode) &&
        read_sections(file))
        return true;
    elf_close(file);
    return false;
}

void elf_close(struct elf_file *file)
{
    close(file->descriptor);
    free(file->sections);
}

bool elf_is_unchanged(const struct elf_file *file, const struct stat *status)
{
    struct stat now;
    return !fstat(file->descriptor, &now) && now.st_dev == status->st_dev &&
           now.st_ino == status->st_ino && now.st_size == status->st_size &&
           now.st_mtim.tv_sec == status->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == status->st_mtim.tv_nsec;
}

bool elf_has_build_id(const struct elf_file *file, const struct build_id *id)
{
    for (size_t i = 0; i < file->section_count; i++) {
        const Elf64_Shdr *section = &file->sections[i];
        uint8_t notes[512];
        size_t size = MIN(section->sh_size, sizeof notes);
        struct build_id found;
        if (section->sh_type == SHT_NOTE && elf_read(file, section->sh_offset, notes, size) &&
            build_id_find(&found, notes, size))
            return found.size == id->size && !memcmp(found.bytes, id->bytes, id->size);
    }
    return false;
}

bool elf_matches_image(const struct elf_file *file, const struct image *image)
{
    if (image->build_id.size)
        return elf_has_build_id(file, &image->build_id);
    uint8_t head[IMAGE_PAGE_BYTES];
    return image->head_size && elf_read(file, 0, head, image->head_size) &&
           XXH3_64bits(head, image->head_size) == image->head_hash;
}

bool elf_has_checksum(const struct elf_file *file, uint32_t checksum)
{
    uint8_t block[16 * 1024];
    uint32_t actual = 0;
    for (uint64_t at = 0, end = (uint64_t)file->status.st_size; at < end; at += sizeof block) {
        size_t size = MIN(end - at, sizeof block);
        if (!elf_read(file, at, block, size))
            return false;
        actual = lzma_crc32(block, size, actual);
    }
    return actual == checksum;
}

const Elf64_Shdr *elf_section(const struct elf_file *file, uint32_t type)
{
    for (size_t i = 0; i < file->section_count; i++)
        if (file->sections[i].sh_type == type)
            return &file->sections[i];
    return NULL;
}

/* The section holds a file name, padding, and the file's CRC-32. */
static bool read_debug_link(const struct elf_file *file, const Elf64_Shdr *section,
                            struct debug_link *link)
{
    size_t name_size = section->sh_size - sizeof link->checksum;
    return name_size < sizeof link->name &&
           elf_read(file, section->sh_offset, link->name, name_size) &&
           elf_read(file, section->sh_offset + name_size, &link->checksum, sizeof link->checksum) &&
           memchr(link->name, 0, name_size) && !strchr(link->name, '/');
}

bool elf_debug_link(const struct elf_file *file, struct debug_link *link)
{
    static const char wanted[] = ".gnu_debuglink";
    if (file->section_names >= file->section_count)
        return false;
    uint64_t names = file->sections[file->section_names].sh_offset;
    for (size_t i = 0; i < file->section_count; i++) {
        const Elf64_Shdr *section = &file->sections[i];
        char name[sizeof wanted];
        if (section->sh_type == SHT_PROGBITS && !(section->sh_flags & SHF_ALLOC) &&
            elf_read(file, names + section->sh_name, name, sizeof name) &&
            !memcmp(name, wanted, sizeof name))
            return read_debug_link(file, section, link);
    }
    return false;
}
