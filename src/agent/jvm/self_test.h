/* Checks a learnt layout against what the JVM says through its public interfaces. */
#pragma once

#include <jni.h>
#include <stdbool.h>

/* Sets jvm_layout.recognised, on a plain attached thread, before anything is sampled. */
void self_test_layout(JNIEnv *env);
