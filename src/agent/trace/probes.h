/* The native side of the probes (classfile/probe_class.h). They run on the application's threads,
 * call no Java code, and leave no exception. */
#pragma once

#include "base/error.h"

#include <jvmti.h>

enum {
    UNCOUNTED_STEP = 1024 /* one in this many uncounted calls is added to its site, as this many */
};

/* Defines and binds the probe class, unless that is done. */
bool probes_install(JNIEnv *jni, struct error *error);
/* Calls that began before this are not counted when they end. */
void probes_end_session(void);

void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread);
