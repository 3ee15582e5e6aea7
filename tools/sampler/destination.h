/* Where a command's data goes. A file appears whole or not at all, even if the command is ended. */
#pragma once

#include "base/error.h"
#include "model/selection.h"

#include <stdio.h>

struct destination {
    FILE *file;
    const char *name;
    char *path, *temporary_path; /* NULL for standard output, a pipe or a device */
};

/* NULL and "-" are standard output. Refuses a path that is one of `inputs`, which may be NULL.
 * One destination can be open at a time. */
bool destination_open(struct destination *destination, const char *path, const struct texts *inputs,
                      struct error *error);
/* Puts the file in place if `keep` is set and every write succeeded, and returns whether it did.
 * Without `keep`, the error is left as it is. */
bool destination_close(struct destination *destination, bool keep, struct error *error);
