/* The names of recordings. */
#pragma once

#include "base/buffer.h"

enum {
    FILE_NAME_KEEP_PID =
        -1 /* in place of a pid: the result is still a pattern, with only %p open */
};

/* Appends `pattern` with %p, %t, %h and %% filled in. `tag` goes before the extension. */
void file_name_expand(struct buffer *out, const char *pattern, int pid, const char *tag);
/* Appends `path` so that it expands to itself. */
void file_name_escape(struct buffer *out, const char *path);
/* Appends `pattern` as seen from the working directory. */
void file_name_absolute(struct buffer *out, const char *pattern);
