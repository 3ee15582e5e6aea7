/* The time that virtual threads spend without a carrier. No pass can find them, so each takes its
 * own stack as it leaves, and its time reaches the rings as a wall event whose state is not yet
 * known. */
#pragma once

#include <jni.h>
#include <stdint.h>

#define STATE_UNMOUNTED "unmounted"

/* On an attached thread, without the engine's lock. 0 switches it off. */
void unmounted_tune(JNIEnv *env, int64_t period_ns);
