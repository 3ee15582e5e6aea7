/* Decides whether a wall timer, which can wake a sleeping thread, is harmless. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Interrupts this libc's waits on the calling thread, and sees whether each is restarted. */
bool waits_can_be_restarted(void);

/* False if the thread is now in a wait whose timeout a restart would begin again. */
bool waits_allow_signal(uint32_t tid);

/* What a signal's trip into and out of its handler costs, measured on the calling thread. */
int64_t waits_signal_cost_ns(int signal);
