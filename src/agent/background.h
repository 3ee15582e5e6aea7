/* The agent's own threads, which take none of the signals meant for the process.
 *
 * A thread that has done its job is parked, and takes the next job of the same name. glibc hands
 * each new thread the next of its arenas, and an arena keeps much of what is freed in it: a new
 * thread for each job would in time leave that job's peak of memory in every one of them. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* `name` must last for ever. A job may not count on a fresh CPU clock or fresh thread-locals. */
bool background_start(const char *name, void *(*run)(void *), void *argument, struct error *error);
/* Waits until no job of that name runs. */
void background_await(const char *name);
/* Whether the thread with that kernel id is one of these. */
bool background_is_own(uint32_t tid);
