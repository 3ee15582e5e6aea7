/* Near names for patterns that match nothing. */
#pragma once

#include <jni.h>

/* Sets the suggestion of each rule that has not matched, from the classes loaded so far. */
void suggest_for_misses(JNIEnv *jni);
