/* Reads a java.lang.Thread through JNI, which is several times cheaper than JVMTI. */
#pragma once

#include "sigsafe/capture.h"
#include "sigsafe/virtual_thread.h"

#include <jvmti.h>

/* Before the rest. False if the JVM lacks a field. */
bool thread_fields_learn(JNIEnv *env);

/* What the thread parks for, as a local reference, or NULL. */
jobject thread_blocker(JNIEnv *env, jthread thread);
/* For a virtual thread, sets the origin's id, and its name within `room`. */
void thread_name_if_virtual(JNIEnv *env, jthread thread, struct origin *origin,
                            char room[VIRTUAL_NAME_BYTES]);
/* For a virtual thread: its carrier, as a local reference, or NULL. */
jthread thread_carrier(JNIEnv *env, jthread thread);
