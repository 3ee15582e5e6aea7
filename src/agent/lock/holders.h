/* Sightings of the threads that hold contended locks, as lock_holder events for blame.h. None of
 * this stops or signals a waiting thread.
 * Each lock is looked at about once a millisecond at most. For any thread. */
#pragma once

#include "sigsafe/capture.h"

#include <jni.h>

/* Once the JVM's layout is known. */
void holders_learn(void);

/* The ObjectMonitor of the object that the caller is about to block on, or 0. */
uintptr_t holders_monitor_of(JNIEnv *env, jobject object);
void holders_see_monitor(uintptr_t monitor, int64_t time_ns);
/* For a lock that has its owner in that field. */
void holders_see_owner(JNIEnv *env, jobject lock, jfieldID owner, uint32_t lock_id,
                       int64_t time_ns);
/* The caller has just released the lock, and is about to wake a waiter. */
void holders_see_release(uint32_t lock_id);
/* The caller is a virtual thread that has just resumed, perhaps from a sleep with a lock. */
void holders_see_resumed(JNIEnv *env, jobject thread);
