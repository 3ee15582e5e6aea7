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
    WAY_UNMOUNT
};

struct wait_start {
    enum wait_way way;
    struct origin origin;
    jthread thread;
    jobject object;
    bool is_contention;
    uint32_t lock_id;
    uintptr_t monitor; /* 0 if there is none, or it is unknown */
};

/* 0 while waits are not recorded. */
extern _Atomic int64_t pending_period_ns;

/* These two run on the waiting thread. */
void pending_begin(JNIEnv *env, const struct wait_start *start);
void pending_end(JNIEnv *env, jthread thread, enum wait_way way);
/* The lock that a thread is parked for, or 0. */
uint32_t pending_parked_for(uint64_t java_id);

/* Delivers what long waits have lasted so far, so that one that never ends is seen too. With
 * `settle`, every wait. Needs the engine's lock. */
void pending_deliver(int64_t time_ns, bool settle);
/* Forgets them all, once the period is 0. */
void pending_clear(void);
