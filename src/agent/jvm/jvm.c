#include "agent/jvm/jvm.h"

#include "base/mutf8.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

struct jvm jvm;

jvmtiEnv *jvm_new_jvmti(void)
{
    void *jvmti;
    return (*jvm.vm)->GetEnv(jvm.vm, &jvmti, JVMTI_VERSION_1_2) == JNI_OK ? jvmti : NULL;
}

bool jvm_init(JavaVM *vm, struct error *error)
{
    jvm.vm = vm;
    jvm.jvmti = jvm_new_jvmti();
    if (!jvm.jvmti)
        return error_set(error, "this JVM offers no JVMTI. Use a full HotSpot JVM, 8 or later.");
    Dl_info library;
    if (dladdr(*vm, &library))
        jvm.library = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    if (!jvm.library || !dlsym(jvm.library, "AsyncGetCallTrace"))
        return error_set(error, "this JVM has no AsyncGetCallTrace. Use HotSpot, 8 or later.");

    jint version = 0;
    jvmtiPhase phase = JVMTI_PHASE_ONLOAD;
    (*jvm.jvmti)->GetVersionNumber(jvm.jvmti, &version);
    (*jvm.jvmti)->GetPhase(jvm.jvmti, &phase);
    int major = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
    jvm.version = major == 1 ? 8 : major; /* from 9 on, JVMTI has the JDK's number */
    jvm.attached_late = phase == JVMTI_PHASE_LIVE;
    return true;
}

JNIEnv *jvm_env(void)
{
    void *env;
    return (*jvm.vm)->GetEnv(jvm.vm, &env, JNI_VERSION_1_8) == JNI_OK ? env : NULL;
}

static _Atomic(jobject) system_group;

void jvm_find_system_group(JNIEnv *env)
{
    jint count = 0;
    jthreadGroup *groups = NULL;
    (*jvm.jvmti)->GetTopThreadGroups(jvm.jvmti, &count, &groups);
    if (count > 0)
        system_group = (*env)->NewGlobalRef(env, groups[0]);
    jvm_deallocate(groups);
}

JNIEnv *jvm_attach(const char *name)
{
    void *env;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, (char *)name, system_group};
    return (*jvm.vm)->AttachCurrentThreadAsDaemon(jvm.vm, &env, &arguments) == JNI_OK ? env : NULL;
}

void jvm_deallocate(void *memory)
{
    (*jvm.jvmti)->Deallocate(jvm.jvmti, memory);
}

void jvm_expect_locals(JNIEnv *env, jint count)
{
    (*env)->EnsureLocalCapacity(env, count + 16);
    (*env)->ExceptionClear(env);
}

bool jvm_set_event(jvmtiEnv *jvmti, jvmtiEvent event, bool enabled)
{
    return (*jvmti)->SetEventNotificationMode(jvmti, enabled ? JVMTI_ENABLE : JVMTI_DISABLE, event,
                                              NULL) == JVMTI_ERROR_NONE;
}

static jlong thread_field(JNIEnv *env, jthread thread, _Atomic(jfieldID) *field, const char *name)
{
    if (!*field) {
        jclass type = (*env)->FindClass(env, "java/lang/Thread");
        *field = type ? (*env)->GetFieldID(env, type, name, "J") : NULL;
        (*env)->ExceptionClear(env);
        (*env)->DeleteLocalRef(env, type);
    }
    return *field ? (*env)->GetLongField(env, thread, *field) : 0;
}

uintptr_t jvm_java_thread(JNIEnv *env, jthread thread)
{
    static _Atomic(jfieldID) field;
    return (uintptr_t)thread_field(env, thread, &field, "eetop");
}

uint64_t jvm_thread_id(JNIEnv *env, jthread thread)
{
    static _Atomic(jfieldID) field;
    return (uint64_t)thread_field(env, thread, &field, "tid");
}

char *jvm_thread_name(JNIEnv *env, jthread thread)
{
    jvmtiThreadInfo info;
    if ((*jvm.jvmti)->GetThreadInfo(jvm.jvmti, thread, &info) != JVMTI_ERROR_NONE)
        return NULL;
    struct buffer name = {0};
    mutf8_append(&name, info.name, info.name ? strlen(info.name) : 0);
    buffer_byte(&name, 0);
    jvm_deallocate(info.name);
    (*env)->DeleteLocalRef(env, info.thread_group);
    (*env)->DeleteLocalRef(env, info.context_class_loader);
    if (name.failed)
        buffer_free(&name);
    return (char *)name.bytes;
}
