/* Java threads whose JavaThread and stack other threads may read. A pin keeps a thread from ending:
 * it waits in its ThreadEnd callback. So hold one briefly, and call nothing in the JVM meanwhile.
 * The table is empty unless the JVM's layout is recognised. */
#pragma once

#include "schema/event.h"

#include <jni.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    PINNED_ALIVE = 1 << 30 /* in `pins` */
};

/* Its address stays valid for ever, though another thread may come to use it. */
struct java_thread {
    _Atomic uint32_t pins;
    _Atomic uint32_t tid;
    _Atomic uintptr_t address; /* of the JavaThread */
    _Atomic uint64_t java_id;
    /* For pinned_inquire. */
    atomic_flag is_inquiring;
    int timer;
    uint64_t inquiry;
};

/* Counted, since two sources need the table. On an attached thread, without the engine's lock. */
void pinned_open(JNIEnv *env);
void pinned_close(void);

/* The rest is for any thread. */

uint32_t pinned_count(void);
/* Not yet pinned; NULL for a thread that is not Java's. */
struct java_thread *pinned_find(uint32_t tid);
/* False once the thread with that tid has ended. */
bool pin(struct java_thread *thread, uint32_t tid);
void unpin(struct java_thread *thread);

/* Pins every thread at once, for a pass of loads that single pins would slow down. */
void pin_all(void);
void unpin_all(void);
/* Between those two, in place of pin(). */
static inline bool pinned_is_alive(const struct java_thread *thread, uint32_t tid)
{
    return thread->pins & PINNED_ALIVE && thread->tid == tid;
}

/* These return a pinned thread, or NULL. The first takes either key, and 0 for the other. */
struct java_thread *pin_known(uintptr_t address, uint64_t java_id);
struct java_thread *pin_matching(bool (*matches)(const void *key, uintptr_t address),
                                 const void *key);

enum thread_place {
    PLACE_RUNNING, /* in Java code, or on the way in or out */
    PLACE_OUTSIDE, /* in native code or the JVM's own, which may be running or waiting */
    PLACE_BLOCKED  /* the JVM has made it wait */
};

/* These need a pin. */
enum thread_place pinned_place(const struct java_thread *thread);
/* The stack pointer of its last Java frame; 0 while it runs Java code, or has no such frame. */
uintptr_t pinned_anchor(const struct java_thread *thread);
const volatile uintptr_t *pinned_anchor_field(const struct java_thread *thread);
/* Its Java frames. False if it was running Java code at the start or the end of the walk. */
bool pinned_walk(const struct java_thread *thread, uint64_t *words, struct raw_stack *stack);
/* Sends a question of sigsafe/inquiry.h, in place of an earlier one that is unanswered. */
void pinned_inquire(struct java_thread *thread, uint64_t inquiry);
