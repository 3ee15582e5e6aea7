/* What every recording says about the process and about how it was made. Needs the engine's lock.
 */
#pragma once

#include "schema/event.h"

void header_set(const char *name, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A limit on what the data shows. The same message is kept once. */
void header_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

void header_describe(void (*visit)(void *context, const struct event *event), void *context);
/* Once, on an attached thread. Needs no lock. */
void header_learn_process(void);
void header_clear(void);
