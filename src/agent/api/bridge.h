/* Passing texts and failures between C and sampler.jar. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <jni.h>

/* A copy, with a NUL after it, to be freed. NULL, with an exception pending, without memory. */
char *bridge_text(JNIEnv *env, jbyteArray bytes);
/* These return NULL with an exception pending. The second frees the buffer. */
jbyteArray bridge_bytes(JNIEnv *env, const void *bytes, size_t size);
jbyteArray bridge_answer(JNIEnv *env, struct buffer *buffer);
/* Throws a SamplerException. */
void bridge_throw(JNIEnv *env, const char *message);
