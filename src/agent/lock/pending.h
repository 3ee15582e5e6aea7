/* The waits that have begun and not ended, by Java thread, since a virtual thread may resume on
 * another carrier. All that is dear is done when a wait begins: at its end the thread may hold the
 * application's lock, and only copies a finished record into a ring. */
#pragma once

#include "sigsafe/capture.h"

#include <jvmti.h>

enum wait_way {
    WAY_MONITOR,
    WAY_OBJECT_WAIT,
    WAY_PARK,
    WAY_UNMOUNT, /* with a blocker */
    WAY_AWAY     /* any unmount, beside that way or one of the first two */
};

/* Which event a wait becomes. */
enum wait_kind {
    KIND_WAIT,
    KIND_LOCK,
    KIND_WALL,
    KIND_COUNT
};

struct wait_start {
    enum wait_way way;
    struct origin origin;
    jthread thread;
    jobject object; /* NULL for KIND_WALL */
    enum wait_kind kind;
    uint32_t lock_id;
    uintptr_t monitor; /* 0 if there is none, or it is unknown */
};

/* 0 for a kind that is not recorded. */
extern _Atomic int64_t pending_periods_ns[KIND_COUNT];
/* With 0, forgets the waits of that kind. */
void pending_tune(enum wait_kind kind, int64_t period_ns);

/* These two run on the waiting thread. */
void pending_begin(JNIEnv *env, const struct wait_start *start);
void pending_end(JNIEnv *env, jthread thread, enum wait_way way);
/* The lock that a thread is parked for, or 0. */
uint32_t pending_parked_for(uint64_t java_id);

/* Delivers what long waits have lasted so far, so that one that never ends is seen too. With
 * `settle`, every wait. Needs the engine's lock. */
void pending_deliver(enum wait_kind kind, int64_t time_ns, bool settle);
