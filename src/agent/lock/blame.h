/* Gives each lock event an owner: the thread that held the lock at a random moment of the wait.
 * So a wait behind several holders blames each in proportion to its time, over many events.
 * Holders are known from lock_holder events, and from other waits, whose end is the start of a
 * hold. Needs the engine's lock. */
#pragma once

#include "schema/event.h"

#include <stdbool.h>

/* True for the events that it keeps, until blame_deliver. */
bool blame_take(const struct event *event);
/* Once all the rings are drained, and before the catalog can be emptied. */
void blame_deliver(int64_t now_ns);
void blame_forget(void);
