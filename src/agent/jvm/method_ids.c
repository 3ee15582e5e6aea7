#include "agent/jvm/method_ids.h"

#include "agent/jvm/jvm.h"

static void make_ids(jvmtiEnv *jvmti, jclass type)
{
    jint count;
    jmethodID *methods;
    if ((*jvmti)->GetClassMethods(jvmti, type, &count, &methods) == JVMTI_ERROR_NONE)
        jvm_deallocate(methods);
}

static void JNICALL on_load(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass type)
{
    (void)jvmti, (void)env, (void)thread, (void)type;
}

static void JNICALL on_prepare(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass type)
{
    (void)env, (void)thread;
    make_ids(jvmti, type);
}

void method_ids_enable(JNIEnv *env, bool enabled)
{
    static jvmtiEnv *jvmti;
    static bool was_enabled;
    if (enabled == was_enabled || (!jvmti && !(jvmti = jvm_new_jvmti())))
        return;
    was_enabled = enabled;
    jvmtiEventCallbacks callbacks = {.ClassLoad = on_load, .ClassPrepare = on_prepare};
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    jvm_set_event(jvmti, JVMTI_EVENT_CLASS_LOAD, enabled);
    jvm_set_event(jvmti, JVMTI_EVENT_CLASS_PREPARE, enabled);

    jint count;
    jclass *types;
    if (!enabled || (*env)->PushLocalFrame(env, 16) != JNI_OK)
        return;
    if ((*jvmti)->GetLoadedClasses(jvmti, &count, &types) == JVMTI_ERROR_NONE) {
        jvm_expect_locals(env, count);
        for (jint i = 0; i < count; i++)
            make_ids(jvmti, types[i]);
        jvm_deallocate(types);
    }
    (*env)->PopLocalFrame(env, NULL);
}
