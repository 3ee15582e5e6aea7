/* The JVM that the agent lives in. */
#pragma once

#include "base/error.h"

#include <jvmti.h>
#include <stdint.h>

struct jvm {
    JavaVM *vm;
    jvmtiEnv *jvmti;    /* the engine's own; sources with callbacks make theirs */
    void *library;      /* libjvm, for dlsym */
    int version;        /* 8, 11, ... */
    bool attached_late; /* the agent came after start-up */
    _Atomic bool is_dying;
};

extern struct jvm jvm;

bool jvm_init(JavaVM *vm, struct error *error);
/* Once the JVM is live, before jvm_attach. */
void jvm_find_system_group(JNIEnv *env);

/* The calling thread's JNIEnv, or NULL if it is not attached. */
JNIEnv *jvm_env(void);
/* A new JVMTI environment, or NULL. */
jvmtiEnv *jvm_new_jvmti(void);
/* Attaches the caller as a daemon in the system group, where applications do not count threads. */
JNIEnv *jvm_attach(const char *name);
/* Returns memory that JVMTI allocated; NULL is fine. */
void jvm_deallocate(void *memory);
/* After JVMTI has returned so many local references, of which -Xcheck:jni would warn. */
void jvm_expect_locals(JNIEnv *env, jint count);
bool jvm_set_event(jvmtiEnv *jvmti, jvmtiEvent event, bool enabled);

/* Fields of a java.lang.Thread. The JavaThread is 0 for one that is not running. */
uintptr_t jvm_java_thread(JNIEnv *env, jthread thread);
uint64_t jvm_thread_id(JNIEnv *env, jthread thread);
/* The name in UTF-8, to be freed, or NULL. */
char *jvm_thread_name(JNIEnv *env, jthread thread);
