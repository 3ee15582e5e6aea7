/* The agent and the libraries that it needs, and bringing them to a JVM that cannot see them. */
#pragma once

#include "attach/target.h"

#include <limits.h>

enum {
    MAX_LIBRARIES = 16
};

struct libraries {
    size_t count;
    char paths[MAX_LIBRARIES][PATH_MAX]; /* the agent first; libc's own are left out */
    int fds[MAX_LIBRARIES];
};

/* Where the libraries stand for one target. */
struct delivery {
    const char *parent; /* the target's folder for copies; NULL if it can use ours in place */
    int parent_fd, folder_fd;
    char folder[32];
    char agent_path[PATH_MAX]; /* as the target sees it */
};

/* Beside this program, or in ../lib. */
bool libraries_find_agent(char path[PATH_MAX], struct error *error);
bool libraries_open(struct libraries *libraries, struct error *error);
void libraries_close(struct libraries *libraries);

/* Chooses the way, and changes nothing. delivery_end follows it, whatever it returns. */
bool delivery_plan(struct delivery *delivery, const struct libraries *libraries,
                   const struct target *target, struct error *error);
/* These two run in the target's guise. The copies can go as soon as the JVM has loaded them. */
bool delivery_make(struct delivery *delivery, const struct libraries *libraries,
                   struct error *error);
void delivery_remove(struct delivery *delivery, const struct libraries *libraries);
void delivery_end(struct delivery *delivery);
