/* The thread that builds the pages of rules that walks ask for. It sleeps while none do. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void builder_start(void);
/* Waits for no more than the few pages being built. */
void builder_stop(void);
/* Wakes the thread for requests that were not worth a system call in the handler. */
void builder_prompt(void);
/* Builds the rules for an address on the calling thread. False if there are none to be had. */
bool builder_build(uintptr_t address);
/* Since the process began. */
int64_t builder_cpu_ns(void);
