#include "agent/jvm/method_ids.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/vmstructs.h"

#include <stdatomic.h>

enum {
    MAX_NEW_IDS = 4000000, /* of 8 bytes each */
    LAST_VERSION_THAT_KEEPS_IDS = 25
};

static jint make_ids(jvmtiEnv *jvmti, jclass type)
{
    jint count = 0;
    jmethodID *methods;
    if ((*jvmti)->GetClassMethods(jvmti, type, &count, &methods) == JVMTI_ERROR_NONE)
        jvm_deallocate(methods);
    return count;
}

static void JNICALL on_load(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass type)
{
    (void)jvmti, (void)env, (void)thread, (void)type;
}

static void JNICALL on_prepare(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass type)
{
    static _Atomic jint made;
    (void)env, (void)thread;
    if (made >= MAX_NEW_IDS)
        return;
    jint count = make_ids(jvmti, type);
    if (jvm.version > LAST_VERSION_THAT_KEEPS_IDS)
        return;
    jint before = atomic_fetch_add(&made, count);
    if (before < MAX_NEW_IDS && before + count >= MAX_NEW_IDS)
        report("AsyncGetCallTrace has needed %d method ids, which this JVM never frees; methods of "
               "classes loaded from now on appear as [unloaded]",
               MAX_NEW_IDS);
}

bool method_ids_can_walk(void)
{
    const int64_t *depth = jvm.version == 8 ? vm_flag("MaxJavaStackTraceDepth", NULL) : NULL;
    return !depth || *depth > 0;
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
