#include "attach/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_BYTES = 4 << 20,
    PIECE_BYTES = 32768
};

struct proc_path proc_path(pid_t pid, const char *name)
{
    struct proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/%s", pid, name);
    return path;
}

bool proc_read_fd(int fd, struct buffer *out)
{
    struct stat file;
    ssize_t got = fd >= 0 && fstat(fd, &file) == 0 && S_ISREG(file.st_mode) ? 1 : -1;
    out->size = 0;
    while (got > 0 && out->size < MAX_BYTES) {
        uint8_t *room = buffer_room(out, PIECE_BYTES);
        got = room ? read(fd, room, PIECE_BYTES) : -1;
        out->size += got > 0 ? (size_t)got : 0;
    }
    if (fd >= 0)
        close(fd);
    buffer_string(out);
    return got >= 0 && !out->failed;
}

bool proc_read(pid_t pid, const char *name, struct buffer *out)
{
    return proc_read_fd(open(proc_path(pid, name).text, O_RDONLY | O_CLOEXEC), out);
}

bool proc_lines(pid_t pid, const char *name, void (*visit)(void *context, const char *line),
                void *context)
{
    FILE *file = fopen(proc_path(pid, name).text, "re");
    if (!file)
        return false;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        visit(context, line);
    }
    free(line);
    fclose(file);
    return true;
}

bool proc_is_same(pid_t pid, const char *name, const char *ours)
{
    struct stat there;
    struct stat here;
    return stat(proc_path(pid, name).text, &there) == 0 && stat(ours, &here) == 0 &&
           there.st_dev == here.st_dev && there.st_ino == here.st_ino;
}

int proc_open_inside(pid_t pid, const char *path, int flags)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path + 1);
    /* A link in the root that we share with it, such as /tmp, is the administrator's. */
    bool trusted =
        proc_is_same(pid, "ns/mnt", "/proc/self/ns/mnt") && proc_is_same(pid, "root", "/");
    int fd = open(proc_path(pid, "root").text, O_PATH | O_DIRECTORY | O_CLOEXEC);
    for (char *rest = copy; fd >= 0 && rest; trusted = false) {
        const char *name = strsep(&rest, "/");
        int folder = fd;
        fd = openat(folder, strcmp(name, "..") == 0 ? "" : name,
                    (rest ? O_PATH | O_DIRECTORY : flags) | O_CLOEXEC | (trusted ? 0 : O_NOFOLLOW));
        int problem = errno;
        close(folder);
        errno = problem;
    }
    return fd;
}
