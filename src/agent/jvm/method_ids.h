/* AsyncGetCallTrace works only while class-load events are on, and names only the methods that
 * already have a jmethodID. Ids are never freed, so they are made only when it is the walker. */
#pragma once

#include <jni.h>
#include <stdbool.h>

void method_ids_enable(JNIEnv *env, bool enabled);
/* On JDK 8 it finds no frame at all when the limit for exceptions' traces is lifted. */
bool method_ids_can_walk(void);
