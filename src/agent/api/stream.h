/* A subscriber inside the JVM: the recording's reader, handing events to sampler.Subscription.
 * One thread at a time reads, describes and frees. */
#pragma once

#include <jni.h>

/* A handle, or 0 with an exception pending. */
jlong stream_open(JNIEnv *env, jclass agent, jbyteArray options);
/* Waits for a block, and passes its events to the subscription, or skips them if that is NULL.
 * False at the end. */
jboolean stream_read(JNIEnv *env, jclass agent, jlong handle, jobject subscription);
/* A row of texts about a type, a frame, a thread or a set of labels that an event referred to. */
jbyteArray stream_describe(JNIEnv *env, jclass agent, jlong handle, jint kind, jlong id);
/* From any thread: ends the recording, whose rest can still be read. */
void stream_end(JNIEnv *env, jclass agent, jlong handle);
void stream_free(JNIEnv *env, jclass agent, jlong handle);
