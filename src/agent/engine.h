/* The sampling side of the agent as one machine: sources, rings and the writer thread. It runs
 * while anything records, and hands every event to its one consumer. */
#pragma once

#include "base/error.h"
#include "schema/catalog.h"
#include "schema/event.h"
#include "schema/options.h"

#include <jni.h>

/* Every callback is made with the engine's lock held, on any thread. */
struct engine_consumer {
    void (*event)(const struct event *event);
    /* After each drain; `now_ns` is since the epoch. Returns how soon it wants the next call. */
    int64_t (*round)(int64_t now_ns);
    /* The catalog is about to be emptied, to bound memory: drop every id. */
    void (*catalog_ends)(void);
};

/* Once, from Agent_OnLoad or Agent_OnAttach. Switches nothing on. `ready` runs on a Java thread
 * as soon as the JVM is live (at once if it is), and `dying` within VMDeath. */
bool engine_init(JavaVM *vm, const struct engine_consumer *consumer, void (*ready)(void),
                 void (*dying)(void), struct error *error);

/* Starts the engine, or retunes it, to serve `wanted`: the finest of what all recordings ask for.
 * These two are called one at a time, on a thread attached to the live JVM, without the lock. */
bool engine_run(const struct options *wanted, struct error *error);
/* Delivers what is left. Then: no timers, signals, JVMTI events, threads or buffers. */
void engine_stop(void);

void engine_lock(void);
void engine_unlock(void);

/* The rest needs the lock. */

/* Delivers everything up to this moment, counters and unsampled time included. */
void engine_settle(void);
/* Delivers the counters now, which costs far less. */
void engine_count(void);
/* Passes the current header events (process, settings, notices) to `visit`. Later changes to them
 * reach the consumer as ordinary events. */
void engine_describe(void (*visit)(void *context, const struct event *event), void *context);
/* The catalog that events refer to. Its address never changes. */
struct catalog *engine_catalog(void);
/* Nanoseconds since the epoch, on the same steady clock as events. Needs no lock. */
int64_t engine_now_ns(void);
