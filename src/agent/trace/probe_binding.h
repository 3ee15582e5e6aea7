/* Puts the probe class into the JVM. */
#pragma once

#include "base/error.h"
#include "classfile/probe_class.h"

#include <jni.h>

/* Does nothing after it has succeeded once. Call it within a local frame. */
bool probe_binding_make(JNIEnv *jni, void *const natives[PROBE_COUNT], struct error *error);
/* Once it is made: replaces the flags, by site, of the probes that stay in Java. With a count of 0,
 * or when the heap is full, there are none. */
void probe_binding_skip(JNIEnv *jni, const jboolean *is_skipped, jsize count);
