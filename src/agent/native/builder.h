/* The thread that builds the pages of rules that walks ask for. It sleeps while none do. */
#pragma once

#include <stdint.h>

void builder_start(void);
/* Waits for no more than the few pages being built. */
void builder_stop(void);
/* Wakes the thread for requests that were not worth a system call in the handler. */
void builder_prompt(void);
/* Since the process began. */
int64_t builder_cpu_ns(void);
