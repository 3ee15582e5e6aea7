/* Finds the loaded classes that new rules concern, which only a retransformation can tell for sure.
 */
#pragma once

#include <jni.h>
#include <stdint.h>

/* Marks them for the next round. One thread at a time. */
void matches_find(JNIEnv *jni, uint64_t added_rules);
