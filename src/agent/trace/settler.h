/* The thread that runs rounds while the application runs. A method that is about to call something
 * without probes yet waits for it, so that no call is missed. The waits are bounded, because the
 * waiting thread may hold a lock that retransformation needs. */
#pragma once

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

/* These three are called one at a time. */
bool settler_start(void);
/* Waits for a round in progress. */
void settler_stop(void);
/* Applies new rules and runs all rounds, on the calling thread. */
void settler_run(JNIEnv *jni, uint64_t added_rules);

/* Asks for the rounds that are due. */
void settler_wake(void);
/* The same, and waits for them. */
void settler_wait(void);
