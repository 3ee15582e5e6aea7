/* Puts functions of ours in the place of native methods of the platform's own classes. */
#pragma once

#include <jni.h>
#include <stdbool.h>

/* The function that an instance method is bound to, or NULL if that cannot be found out. */
void *rebind_find(JNIEnv *env, jclass type, const JNINativeMethod *method);

/* Can be used once. Each rebinding leaves a dead wrapper in the code cache, so none is undone. */
bool rebind(JNIEnv *env, jclass type, const JNINativeMethod *methods, jint count);
