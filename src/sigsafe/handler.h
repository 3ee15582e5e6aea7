/* The signal handlers that take CPU samples. */
#pragma once

#include <signal.h>

/* For the timers, and for perf events that leave the kernel's time out. */
void handler_on_timer(int signal, siginfo_t *info, void *context);

/* For perf events with kernel frames. Their SIGTRAP waits until the thread leaves the kernel, so
 * it interrupts no system call. Other traps go to handler_previous_trap. */
void handler_on_trap(int signal, siginfo_t *info, void *context);
extern struct sigaction handler_previous_trap;
