/* A subscriber inside the JVM: the recording's reader, handing events to sampler.Subscription.
 * One thread at a time reads, describes and frees. */
#pragma once

#include <jni.h>

/* A handle, or 0 with an exception pending. */
jlong stream_open(JNIEnv *env, jclass agent, jbyteArray options);
/* Waits for a block, and returns its events, if they are wanted; NULL at the end. The first byte
 * says whether earlier ids are void. Each event is a struct stream_event and its fields: a number
 * in 64 bits, a text after its size, or a stack's number within the block, from 1. Where that is
 * new, the depth and the frames follow. All but numbers and texts take 32 bits. */
jbyteArray stream_read(JNIEnv *env, jclass agent, jlong handle, jboolean wants_events);
/* A row of texts about a type, a frame, a thread or a set of labels that an event referred to. */
jbyteArray stream_describe(JNIEnv *env, jclass agent, jlong handle, jint kind, jlong id);
/* From any thread: ends the recording, whose rest can still be read. */
void stream_end(JNIEnv *env, jclass agent, jlong handle);
void stream_free(JNIEnv *env, jclass agent, jlong handle);
