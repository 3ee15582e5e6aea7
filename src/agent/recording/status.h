/* How far a recording has come, for a person. It outlasts the recording. */
#pragma once

#include "agent/recording/recording.h"

/* The files' name and fate are read only when it is written, since their sink runs behind. */
struct status {
    struct buffer progress, settings;
    struct sink *files; /* held; NULL if there are none */
};

/* `state` goes before its duration. Needs the engine's lock while the recording runs. */
struct status status_of(const struct recording *recording, const char *state);
void status_write(const struct status *status, struct buffer *out);
void status_free(struct status *status);
