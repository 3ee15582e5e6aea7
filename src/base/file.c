#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_write(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, (const char *)bytes + done, size - done));
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

bool file_copy(int from, int to, size_t size)
{
    char bytes[32768];
    while (size) {
        ssize_t got = TEMP_FAILURE_RETRY(read(from, bytes, MIN(size, sizeof bytes)));
        if (got <= 0)
            return got == 0;
        if (!file_write(to, bytes, (size_t)got))
            return false;
        size -= (size_t)got;
    }
    return true;
}

/* Moves the file itself, and so leaves a link to it in place. */
static bool move_aside(const char *path)
{
    char real[PATH_MAX];
    char old[PATH_MAX + sizeof ".old"];
    return realpath(path, real) && sprintf(old, "%s.old", real) > 0 && rename(real, old) == 0;
}

/* 0 when the file is ours and empty, EWOULDBLOCK when it is another's, and ESTALE
 * when the path must be opened again. Only the lock's holder renames, so no two can collide. */
static int take(int fd, const char *path)
{
    struct stat opened;
    struct stat named;
    if (fstat(fd, &opened) == 0 && !S_ISREG(opened.st_mode))
        return 0;
    if (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
        return EWOULDBLOCK;
    if (stat(path, &named) || named.st_ino != opened.st_ino)
        return ESTALE;
    if (named.st_size == 0)
        return 0;
    return move_aside(path) ? ESTALE : errno;
}

int file_claim(const char *path)
{
    int problem = ESTALE;
    for (int attempt = 0; attempt < 16 && problem == ESTALE; attempt++) {
        int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
        if (fd < 0)
            return -1;
        problem = take(fd, path);
        if (!problem)
            return fd;
        close(fd);
    }
    errno = problem;
    return -1;
}
