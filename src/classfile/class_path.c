#include "classfile/class_path.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define STEM "sampler"
#define ANNOTATION_FILE "/Traced.class"

enum {
    END_RECORD_BYTES = 22,
    DIRECTORY_SIZE_AT = 12,
    ZIP64_END_BYTES = 76, /* these come before the end record */
    ZIP64_DIRECTORY_SIZE_AT = 40,
    USUAL_TAIL_BYTES = 1024,
    PIECE_BYTES = UINT16_MAX + END_RECORD_BYTES + ZIP64_END_BYTES, /* holds the longest comment */
    OVERLAP_BYTES = 32
};

static bool starts(const char *text, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

/* Whether what follows the stem makes sampler.jar or sampler-VERSION.jar. */
static bool ends_jar_name(const char *rest, size_t size)
{
    return starts(rest, size, ".jar") || (size > 1 && *rest == '-' && isdigit((uint8_t)rest[1]));
}

static bool names_api(const char *text, size_t size)
{
    const char *end = text + size;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), STEM, strlen(STEM)));) {
        bool is_in_folder = at > text && at[-1] == '/';
        at += strlen(STEM);
        if (starts(at, (size_t)(end - at), ANNOTATION_FILE) ||
            (is_in_folder && ends_jar_name(at, (size_t)(end - at))))
            return true;
    }
    return false;
}

static uint32_t little_u32_at(const char *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}

/* How far before the file's end its list of names starts, at most; or 0. It goes by sizes, since a
 * script before the jar makes offsets wrong. */
static off_t find_directory(int fd, off_t file_size, off_t tail_size, char *tail)
{
    ssize_t size = pread(fd, tail, (size_t)tail_size, MAX(file_size - tail_size, 0));
    for (ssize_t at = size - END_RECORD_BYTES; at >= 0; at--) {
        if (memcmp(tail + at, "PK\5\6", 4) != 0)
            continue;
        uint32_t directory_size = little_u32_at(tail + at + DIRECTORY_SIZE_AT);
        if (directory_size == UINT32_MAX && at >= ZIP64_END_BYTES)
            directory_size = little_u32_at(tail + at - ZIP64_END_BYTES + ZIP64_DIRECTORY_SIZE_AT);
        return MIN(file_size, size - at + ZIP64_END_BYTES + directory_size);
    }
    return 0;
}

bool jar_has_api(int fd)
{
    struct stat file;
    char *piece = !fstat(fd, &file) && S_ISREG(file.st_mode) ? malloc(PIECE_BYTES) : NULL;
    if (!piece)
        return false;
    off_t distance = find_directory(fd, file.st_size, USUAL_TAIL_BYTES, piece);
    if (!distance)
        distance = find_directory(fd, file.st_size, PIECE_BYTES, piece);
    bool found = false;
    ssize_t size = PIECE_BYTES;
    for (off_t at = file.st_size - distance; !found && size == PIECE_BYTES;
         at += PIECE_BYTES - OVERLAP_BYTES) {
        size = pread(fd, piece, PIECE_BYTES, at);
        found = size > 0 && names_api(piece, (size_t)size);
    }
    free(piece);
    return found;
}

static bool folder_lists_jar(const char *path)
{
    DIR *folder = opendir(path);
    bool found = false;
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));)
        found = starts(entry->d_name, strlen(entry->d_name), STEM) &&
                ends_jar_name(entry->d_name + strlen(STEM), strlen(entry->d_name) - strlen(STEM));
    if (folder)
        closedir(folder);
    return found;
}

static bool entry_has_api(const char *path, bool is_module_path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return false;
    bool found = jar_has_api(fd) || !faccessat(fd, STEM ANNOTATION_FILE, F_OK, 0) ||
                 (is_module_path && folder_lists_jar(path));
    close(fd);
    return found;
}

bool class_path_has_api(const char *path, bool is_module_path)
{
    char *copy = strdup(path);
    bool found = false;
    for (char *rest = copy, *entry; !found && (entry = strsep(&rest, ":"));)
        found = entry_has_api(*entry ? entry : ".", is_module_path);
    free(copy);
    return found;
}
