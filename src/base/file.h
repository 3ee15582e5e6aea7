/* Writing files that others may want too. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Writes all the bytes, or sets errno. */
bool file_write(int fd, const void *bytes, size_t size);
/* Copies up to `size` bytes, fewer if `from` ends first. */
bool file_copy(int from, int to, size_t size);
/* Opens `path` as an empty file that nobody else can claim until it is closed. What it held is kept
 * as PATH.old; a pipe or a device is merely opened. Returns -1 and sets errno, to EWOULDBLOCK if
 * another holds the claim. */
int file_claim(const char *path);
