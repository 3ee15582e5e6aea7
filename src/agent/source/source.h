/* A source of events. It emits them from any thread through the rings (sigsafe/capture.h, and
 * emit.h here), or from `poll` straight to the consumer (agent/writer/deliver.h). A source that
 * needs JVMTI callbacks makes its own environment. Every hook may be NULL. */
#pragma once

#include "schema/event.h"
#include "schema/options.h"

#include <jni.h>

#define POLL_NO_HURRY INT64_MAX

enum poll_kind {
    POLL_ROUND,
    POLL_SETTLE, /* a recording is about to begin or end: deliver all that is owed */
    POLL_LAST    /* the same, after every source was switched off: free everything too */
};

struct app_thread;
struct catalog;

struct source {
    /* From Agent_OnLoad or Agent_OnAttach, for what only start-up allows. */
    void (*load)(void);
    /* Switches on, retunes, or, for zeroed options, off. On an attached thread, without the lock.
     */
    void (*configure)(JNIEnv *env, const struct options *wanted);
    /* With the lock, right after the rings: delivers events that threads have left elsewhere. */
    void (*drain)(void);
    /* After each drain, with the lock, perhaps on a thread that is not attached. Returns how soon
     * it wants the next round. */
    int64_t (*poll)(int64_t now_ns, enum poll_kind kind);
    /* Repeats its EVENT_HEADER events, with the lock. */
    void (*describe)(void (*visit)(void *context, const struct event *event), void *context);
    /* Sees each event from the rings but CPU samples, with the lock. True keeps it to itself. */
    bool (*takes)(const struct event *event, uint32_t gc_count);
    /* With the lock: the catalog has just been emptied, and `old` is what it held. */
    void (*catalog_ends)(const struct catalog *old);

    /* On a new Java thread itself, without the lock, before anybody else can see `thread`. */
    void (*thread_starts)(struct app_thread *thread);
    /* On a Java thread that is ending, without the lock. */
    void (*thread_ends)(void);
    /* With the lock, some time after a Java thread has started or ended. */
    void (*thread_changes)(const struct app_thread *thread, int64_t time_ns, bool starts);
    /* With the lock, when all the thread's events are delivered, or the engine stops. */
    void (*thread_is_gone)(struct app_thread *thread);
};

/* Ends with NULL. */
extern const struct source *const sources[];
