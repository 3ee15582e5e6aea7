/* Following one feed in the foreground, until it ends or the user interrupts. */
#pragma once

#include "live/feed.h"

struct watcher {
    int input; /* a descriptor to wake for too, or -1 */
    /* After every wake-up. Returns how soon it wants the next, or -1 to stop. */
    int (*step)(void *context);
    void *context;
};

/* On an interrupt, what the agent still holds is read first. */
bool watch(struct feed *feed, struct watcher watcher, struct error *error);
