/* Finds out what one thread is doing, without disturbing it. */
#pragma once

#include "agent/wall/watched.h"

/* Once the JVM's layout is known. */
void look_prepare(void);

/* Samples the thread. A wait that goes on is left to grow, and one that has ended is delivered. */
void look_at(struct watched *thread, const struct pass *pass);
/* Frees what the thread holds. */
void look_forget(struct watched *thread);
