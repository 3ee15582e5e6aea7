/* Finds the JVM that a server is to watch: the one that was named, and then its successors. */
#pragma once

#include "attach/target.h"

/* Start with {.wanted = TARGET}. */
struct lookout {
    const char *wanted; /* as the user wrote it */
    struct target last; /* its pid is 0 until one is watched */
    ARRAY(pid_t) peers; /* those that had its name while it ran, and so do not follow it */
};

/* Whether the JVM that was named may be yet to start. */
bool lookout_may_wait(const struct lookout *lookout);
/* On failure the message may be empty: there is nothing to tell. */
bool lookout_find(struct lookout *lookout, struct target *found, struct error *error);
void lookout_note_watched(struct lookout *lookout, const struct target *target);
void lookout_free(struct lookout *lookout);
