/* Chooses for each thread the cheapest clock that is true for it and harmless to it. Needs the
 * engine's lock, but for steering_begin, which a thread may call for itself. */
#pragma once

#include "agent/cpu/cpu_thread.h"

/* Puts a thread on its first clock. One that is starting may well be busy, or soon over. */
void steering_begin(struct cpu_thread *thread, bool is_starting);

/* Before each round of steer(). */
void steering_new_round(void);
/* Looks at what the thread has done up to `thread->polled`, and perhaps changes its clock. */
void steer(struct cpu_thread *thread);
/* True when that round met a thread that may soon need a finer clock. */
bool steering_is_unsettled(void);
