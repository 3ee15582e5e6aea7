/* Brings loaded classes in line with what is wanted. A round reviews the classes that new callees
 * concern, and retransforms in one batch all that need it; that may show further callees. */
#pragma once

#include <jni.h>
#include <stdbool.h>

/* Runs rounds until none is due, or else leaves the callees that the last one showed until their
 * callers run, which most never do. One thread at a time. */
void rounds_run(JNIEnv *jni, bool to_the_end);
