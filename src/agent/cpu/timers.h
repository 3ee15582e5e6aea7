/* Clocks and their POSIX timers. A thread may set up its own clock at any time; all other calls
 * need the engine's lock. */
#pragma once

#include "sigsafe/thread_clock.h"

/* Before the first clock. False if there is no address space for them. */
bool timers_init(void);
/* The signal for timers made from now on. */
void timers_use_signal(int signal);

/* A clock that is switched off, or NULL. */
struct thread_clock *timers_new_clock(uint32_t tid);
void timers_free_clock(struct thread_clock *clock);

/* These make the timers if the clock lacks them. False when no more may be made. */
bool timers_need_tick(struct thread_clock *clock);
bool timers_need_wall(struct thread_clock *clock);

void timers_delete_all(struct thread_clock *clock);

/* A monotonic timer that signals the caller and takes no sample, or NO_TIMER. */
int timers_new_probe(void);
void timers_delete(int *timer);

/* Asks a thread a question of sigsafe/inquiry.h, making the timer if it is NO_TIMER. This and
 * timers_delete need no lock. */
void timers_inquire(int *timer, uint32_t tid, uint64_t inquiry);
