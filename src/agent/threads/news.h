/* What Java threads say about themselves as they start and end, queued for the writer. */
#pragma once

#include "agent/threads/threads.h"

#include <jvmti.h>
#include <urcu/wfcqueue.h>

struct thread_news {
    struct cds_wfcq_node node;
    uint32_t tid;
    int64_t time_ns;
    bool is_own;              /* the sender is one of the profiler's threads */
    struct app_thread *added; /* by the thread itself, which was new to the table */

    /* A start. The reader takes over the name and the reference. */
    char *name;
    bool was_running; /* before the engine started */
    uint64_t java_id;
    jweak peer;
    uintptr_t java_thread;

    int64_t end_cpu_ns; /* an end */
};

/* Switches the events on, and reports the Java threads that are running already. */
void news_start(JNIEnv *env);
/* On return, nothing more is added. */
void news_stop(void);
/* The oldest item, to be freed, or NULL. */
struct thread_news *news_next(void);

/* The engine's callbacks for ThreadStart and ThreadEnd. */
void JNICALL news_on_start(jvmtiEnv *unused, JNIEnv *env, jthread thread);
void JNICALL news_on_end(jvmtiEnv *unused, JNIEnv *env, jthread thread);
