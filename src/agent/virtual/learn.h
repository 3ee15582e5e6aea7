/* Fills in virtual_layout and heap_layout. HotSpot's tables say almost nothing of continuations,
 * so the rest comes from JNI's ids and from the code of the return barrier. */
#pragma once

#include <jni.h>

/* Both classes are initialised. Leaves virtual_layout unknown if anything is not as expected. */
void virtual_learn(JNIEnv *env, jclass virtual_thread, jclass continuation);
