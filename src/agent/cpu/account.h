/* Makes the profile's totals agree with the kernel's CPU clocks: time that no sample covers is
 * delivered as [unsampled]. Needs the engine's lock. */
#pragma once

#include "agent/cpu/cpu_thread.h"

void account_open(void);

/* Delivers what the thread is owed, as of `thread->polled`. */
void account_write_off(struct cpu_thread *thread);
/* The same, if that is more than later samples
 * would repay; or, with `settle`, more than chance explains. */
void account_check(struct cpu_thread *thread, bool settle);
/* Adds a thread that is no longer followed to the process's account. */
void account_close_thread(struct cpu_thread *thread);

/* Delivers the time of threads too short-lived to be sampled, or even seen. `followed_ns` is what
 * the threads that are still followed have used. */
void account_check_process(int64_t process_cpu_ns, int64_t followed_ns);
