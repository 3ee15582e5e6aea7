/* From a java.lang.Class to the JVM's own description of it, without JVMTI's cost. */
#pragma once

#include "base/buffer.h"

#include <jni.h>

enum {
    KLASS_NAME_BYTES = 1 << 17 /* more than any name takes */
};

/* On an attached thread, once the layout is known, before the calls below. May be repeated. */
void klass_learn(JNIEnv *env);

/* The Klass *, or 0 when the JVM's layout is unknown. It lasts as long as the reference. */
uintptr_t klass_of(JNIEnv *env, jclass type);
/* The name as Java source writes it, in modified UTF-8, within `room` of KLASS_NAME_BYTES. */
const char *klass_name(JNIEnv *env, jclass type, void *room);

/* Where an instance field lies in its object, or ABSENT. */
int klass_offset_of(jfieldID field);
