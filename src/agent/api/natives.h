/* The native methods of sampler.Agent. */
#pragma once

#include <jni.h>

/* In a JVM that the agent has joined late: links the copies of the jar that were in use before. */
void natives_link_waiting(JNIEnv *env);

/* The JVM looks for native methods in its agents too, whatever the class's loader. */
JNIEXPORT void JNICALL Java_sampler_Agent_link(JNIEnv *env, jclass agent);
