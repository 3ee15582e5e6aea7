/* Failures that a person will read. A message names the thing, the cause and the remedy. */
#pragma once

#include <stdbool.h>

struct error {
    char message[1024];
};

/* Sets the message and returns false, so that a caller can `return error_set(...)`. */
bool error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes "sampler: MESSAGE" and a newline to standard error, in one write. */
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));
