/* The names of the JVM's own threads. JVMTI does not show those threads, and the kernel keeps only
 * the start of a name. */
#pragma once

#include <jni.h>
#include <stdint.h>

enum {
    KERNEL_NAME_CHARS = 15,
    WHOLE_NAME_BYTES = 64
};

/* Once, on an attached thread, when the layout is known. */
void whole_name_learn(JNIEnv *env);

/* Extends `name`, as the kernel has it, if the thread is the JVM's. */
void whole_name_complete(uint32_t tid, char name[WHOLE_NAME_BYTES]);
