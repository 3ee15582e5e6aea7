/* Puts the probe class into the JVM. */
#pragma once

#include "base/error.h"
#include "classfile/probe_class.h"

#include <jni.h>

/* Does nothing after it has succeeded once. Call it within a local frame. */
bool probe_binding_make(JNIEnv *jni, void *const natives[PROBE_COUNT], struct error *error);
