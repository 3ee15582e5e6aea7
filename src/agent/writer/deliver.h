/* The last step inside the engine: events, with names in place of addresses, go to its consumer.
 * Everything here needs the engine's lock. */
#pragma once

#include "agent/engine.h"
#include "sigsafe/capture.h"

void deliver_init(const struct engine_consumer *consumer);

/* Passes on an event that is ready: its stacks and thread are the catalog's, and its text UTF-8. */
void deliver(const struct event *event);
/* The same for one that happens now, on no thread. */
void deliver_now(enum event_id id, const union value *values);
/* Passes on what capture_emit would have put in a ring. */
void deliver_raw(const struct record *record, union value *values);
/* The thread's id in the catalog. */
uint32_t deliver_identify(const struct origin *origin);
/* Empties the rings. */
void deliver_rings(void);
/* Ends the writer's round, and returns how soon the consumer wants the next. */
int64_t deliver_round(void);

/* An event's time, for one on the monotonic clock. Needs no lock. */
int64_t deliver_time_ns(int64_t monotonic_ns);

/* Empties the catalog, and all that refers to it, if it has grown large. */
void deliver_bound_memory(void);
void deliver_stop(void);
/* Changes whenever the catalog is emptied: ids from another generation mean nothing. */
uint32_t deliver_catalog_generation(void);
