#include "agent/api/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    TEXT_BYTES = 4096
};

struct group_files {
    const char *line, *mount, *limit, *usage, *droppable;
};

static const struct group_files versions[] = {
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
     "\ntotal_inactive_file "},
    {"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "\ninactive_file "}};

/* The start of the file, or "". */
static const char *read_text(const char *folder, const char *name, char text[TEXT_BYTES])
{
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    int fd = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t size = fd < 0 ? 0 : read(fd, text, TEXT_BYTES - 1);
    text[size < 0 ? 0 : size] = '\0';
    if (fd >= 0)
        close(fd);
    return text;
}

/* 0 if there is none, as in "max". */
static uint64_t number_after(const char *text, const char *key)
{
    const char *at = strstr(text, key);
    return at ? strtoull(at + strlen(key), NULL, 10) : 0;
}

static void apply_group(const char *folder, const struct group_files *files,
                        struct machine_memory *memory)
{
    char text[TEXT_BYTES];
    uint64_t limit = number_after(read_text(folder, files->limit, text), "");
    if (!limit || limit >= memory->total_bytes)
        return;
    uint64_t usage = number_after(read_text(folder, files->usage, text), "");
    uint64_t droppable = number_after(read_text(folder, "memory.stat", text), files->droppable);
    *memory = (struct machine_memory){limit, usage > droppable ? usage - droppable : usage};
}

/* In a container, the mount may be the group itself although the path names it as the host does. */
static void apply_groups(const char *root, const struct group_files *files, const char *path,
                         struct machine_memory *memory)
{
    char folder[PATH_MAX];
    size_t mount_size = strlen(root) + strlen(files->mount);
    if (snprintf(folder, sizeof folder, "%s%s%.*s/", root, files->mount, (int)strcspn(path, "\n"),
                 path) >= (int)sizeof folder)
        return;
    for (char *end; (end = strrchr(folder + mount_size, '/'));) {
        *end = '\0';
        apply_group(folder, files, memory);
    }
}

bool machine_read_memory(const char *root, struct machine_memory *memory)
{
    char text[TEXT_BYTES];
    read_text(root, "proc/meminfo", text);
    memory->total_bytes = number_after(text, "MemTotal:") << 10;
    memory->used_bytes = memory->total_bytes - (number_after(text, "MemAvailable:") << 10);
    read_text(root, "proc/self/cgroup", text);
    for (const struct group_files *files = versions; files < versions + 2; files++) {
        const char *line = strstr(text, files->line);
        if (line)
            apply_groups(root, files, line + strlen(files->line), memory);
    }
    return memory->total_bytes;
}

bool machine_read_cpu(const char *root, struct machine_cpu *cpu)
{
    enum {
        IDLE = 3,
        WAITING = 4,
        COLUMNS = 8 /* the later ones are counted in these too */
    };
    char text[TEXT_BYTES];
    *cpu = (struct machine_cpu){0};
    char *at = text + strcspn(read_text(root, "proc/stat", text), " ");
    for (int column = 0; column < COLUMNS; column++) {
        uint64_t ticks = strtoull(at, &at, 10);
        cpu->all_ticks += ticks;
        cpu->idle_ticks += column == IDLE || column == WAITING ? ticks : 0;
    }
    return cpu->all_ticks;
}
