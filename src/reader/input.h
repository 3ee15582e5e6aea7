/* Reads a profile from a path, whatever its format. */
#pragma once

#include "reader/reader.h"

/* Reads all of `path`, or standard input for "-". `status->bytes` grows as the reading goes on.
 * The event types that the listener sees stay valid for the life of the process. */
bool input_read(const char *path, struct catalog *catalog, struct reader_listener listener,
                struct reader_status *status, struct error *error);
/* Reads little further than until `*has_enough` is true, and keeps quiet about any failure. */
void input_glance(const char *path, struct catalog *catalog, struct reader_listener listener,
                  const bool *has_enough);
