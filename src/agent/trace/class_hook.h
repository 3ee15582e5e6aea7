/* The JVMTI callbacks for classes. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>

/* Once, before the callbacks are switched on. */
bool class_hook_init(JNIEnv *jni);

void JNICALL on_class_bytes(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                            const char *name, jobject domain, jint size, const unsigned char *bytes,
                            jint *new_size, unsigned char **new_bytes);
void JNICALL on_class_prepare(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass class);
