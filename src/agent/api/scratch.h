/* Memory for sampler.Scratch. A direct buffer of Java's own would count against the application's
 * limit, and at that limit asking for one forces a full collection. */
#pragma once

#include <jni.h>

/* A direct buffer, or NULL. Its memory serves again once the buffer is garbage. */
jobject scratch_new(JNIEnv *env, jclass agent);
