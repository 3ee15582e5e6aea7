/* The JVM's modified UTF-8. */
#pragma once

#include "base/buffer.h"

/* Appends the text as valid UTF-8 without NULs: surrogate pairs are joined, and a NUL, a lone
 * surrogate or a malformed byte becomes U+FFFD. Valid UTF-8 passes unchanged. */
void mutf8_append(struct buffer *out, const void *text, size_t size);
