/* Turns a spell of equal samples into one event. */
#pragma once

#include "agent/wall/watched.h"

/* Delivers the thread's wait, if it is in one, up to the period `end`. */
void spell_deliver_wait(const struct watched *thread, uint64_t end, int64_t period_ns);
/* Delivers an event of unmounted.h, with the state that its stack shows. */
void spell_deliver_unmounted(const struct event *event);
/* Delivers the running time that is owed: at the stack of `answer`, or as unsampled for NULL. */
void spell_deliver_running(struct watched *thread, const struct event *answer, int64_t period_ns);
