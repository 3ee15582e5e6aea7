/* Questions about loaded classes, through tracing's own JVMTI environment. */
#pragma once

#include "agent/jvm/jvm.h"
#include "classfile/pool.h"

extern jvmtiEnv *trace_jvmti;

struct loaded_class {
    jclass class;
    struct utf8 name; /* with slashes */
    char *signature;  /* owns the name */
    bool is_hidden;   /* made for a lambda or the like, and never retransformed */
    bool is_prepared;
};

struct loaded_classes {
    struct loaded_class *items;
    size_t count;
    bool has_frame;
};

/* False for arrays and primitive types. Otherwise release the signature. */
bool loaded_describe(jclass class, struct loaded_class *loaded);
/* A local frame with room for many classes. Leaves no exception. */
bool loaded_push_frame(JNIEnv *jni);
/* Holds a local frame until it is freed. */
struct loaded_classes loaded_list(JNIEnv *jni);
void loaded_list_free(JNIEnv *jni, struct loaded_classes *classes);

bool has_platform_name(struct utf8 name);
bool is_platform_class(jobject loader, struct utf8 name);
bool loaded_in_platform(JNIEnv *jni, const struct loaded_class *loaded);

/* These two call `visit` with sites_lock held. Only a prepared class shows its methods. */
void loaded_visit_methods(const struct loaded_class *loaded,
                          void (*visit)(void *context, struct method_name method, jint access),
                          void *context);
void loaded_visit_constants(const struct loaded_class *loaded,
                            void (*visit)(void *context, const struct pool *pool, uint32_t index),
                            void *context);

/* True when a constructor of the holder is on this thread's stack, below its top frames. */
bool is_constructing(JNIEnv *jni, uint32_t holder, jint skipped_frames);
