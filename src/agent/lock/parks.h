/* Waits in java.util.concurrent, of which JVMTI says nothing. A platform thread makes them in
 * Unsafe.park, and a virtual thread by leaving its carrier. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>

/* Hooks Unsafe for good. The hooks pass calls straight on while waits are not recorded. */
bool parks_hook(JNIEnv *env);
/* Switches the events of virtual threads on or off, where the JVM has them. */
void parks_listen(jvmtiEnv *jvmti, bool on);
