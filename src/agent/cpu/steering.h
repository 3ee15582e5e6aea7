/* Gives each thread the cheapest clock that is true for it and harmless to it. Needs the engine's
 * lock, but for steering_begin, which a thread may call for itself. */
#pragma once

#include "agent/cpu/cpu_thread.h"

/* New settings. A thread follows them from its next steering_begin. */
void steering_tune(int signal, bool kernel_frames);
/* Allows wall timers if they prove harmless on the calling thread. The first call takes 3 ms. */
void steering_test_wall(void);
/* Before each round of steer(). */
void steering_new_round(void);
/* After it: has the recording say which clocks were used. */
void steering_report(void);
/* True when that round met a thread that may soon need a finer clock. */
bool steering_is_unsettled(void);

/* Puts a thread on its first clock. One that is starting may well be busy, or soon over. */
void steering_begin(struct cpu_thread *thread, bool is_starting);
/* Looks at what the thread has done up to `thread->polled`, and perhaps changes its clock. */
void steer(struct cpu_thread *thread);
/* Switches the clock off, unless only the handler can: then it asks for that, and is false. */
bool steering_end(struct cpu_thread *thread, bool insist);
