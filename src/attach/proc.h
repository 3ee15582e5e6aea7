/* Files of another process. */
#pragma once

#include "base/buffer.h"

#include <sys/types.h>

struct proc_path {
    char text[4200];
};

struct proc_path proc_path(pid_t pid, const char *name);
/* Replaces `out` with the first 4 MiB at most of a regular file, and closes `fd`, which may be -1.
 * A NUL follows the bytes. */
bool proc_read_fd(int fd, struct buffer *out);
bool proc_read(pid_t pid, const char *name, struct buffer *out);
/* Calls `visit` with each line, without its end, for files of any size. */
bool proc_lines(pid_t pid, const char *name, void (*visit)(void *context, const char *line),
                void *context);
/* Whether /proc/PID/NAME is the file that we know as `ours`. */
bool proc_is_same(pid_t pid, const char *name, const char *ours);
/* Opens an absolute path as the process sees it, following no link that it could have made. */
int proc_open_inside(pid_t pid, const char *path, int flags);
