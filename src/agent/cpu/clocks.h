/* Moves threads from one kind of clock to another, beside a handler that does so too. Needs the
 * engine's lock, except that a starting thread may put itself on the tick or the wall clock. */
#pragma once

#include "agent/cpu/cpu_thread.h"

/* New settings, for the clocks that are set up from now on. */
void clocks_tune(int signal, bool kernel_frames);
/* Allows wall timers if they prove harmless on the calling thread. The first call takes 3 ms. */
void clocks_test_wall(void);
/* Has the recording say which kinds were used, and whether some thread had to go without. */
void clocks_report(void);

/* Kernel frames are asked for, and have not been refused. */
bool clocks_want_kernel(void);
bool clocks_perf_is_refused(void);

/* Takes in what the handler has done. A thread whose wait it disturbed is kept off the wall clock.
 */
void clocks_note_handler(struct cpu_thread *thread);
/* Lets the thread use the wall clock, if that is harmless to it. */
bool clocks_allow_wall(struct cpu_thread *thread);

/* None of these takes a thread off the wall clock. Only the handler does. */
void clocks_use_tick(struct thread_clock *clock);
void clocks_use_wall(struct cpu_thread *thread, uint32_t patience);
/* The same for a thread that may be in a wait. */
bool clocks_try_wall(struct cpu_thread *thread, uint32_t patience);
bool clocks_try_perf(struct thread_clock *clock);
void clocks_try_kernel(struct thread_clock *clock);
/* On the wall clock, and without `insist`, it asks the handler to leave, and is false. */
bool clocks_switch_off(struct cpu_thread *thread, bool insist);
