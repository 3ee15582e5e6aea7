/* Brings loaded classes in line with what is wanted. A round reviews the classes that new callees
 * concern, and retransforms in one batch all that need it; that may show further callees. */
#pragma once

#include <jni.h>
#include <stdint.h>

/* Marks the loaded classes in which new rules match something. */
void rounds_find_matches(JNIEnv *jni, uint64_t added_rules);
/* Runs rounds until none is due. One thread at a time. */
void rounds_run(JNIEnv *jni);
