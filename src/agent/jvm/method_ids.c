#include "agent/jvm/method_ids.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/vmstructs.h"
#include "agent/writer/header.h"
#include "base/time.h"
#include "sigsafe/jvm_layout.h"
#include "sigsafe/thread_clock.h"

#include <stdatomic.h>

enum {
    MAX_NEW_IDS = 4000000, /* of 8 bytes each */
    LAST_VERSION_THAT_KEEPS_IDS = 25
};

/* For each new id, JDK 8 searches all those of the class's loader. Only long searches add up. */
static const int64_t long_search_ns = 100 * MICROSECOND, longest_search_ns = SECOND;

#define GIVEN_UP "AsyncGetCallTrace needs an id for every method, and this JVM %s; from now on %s"

static _Atomic(const char *) given_up; /* the cause */
static _Atomic bool is_enabled;

/* False once `searched_ns`, which adds up over calls, is too long. */
static bool make_ids(jvmtiEnv *jvmti, jclass type, _Atomic int64_t *searched_ns, jint *count)
{
    jmethodID *methods;
    int64_t start_ns = jvm.version == 8 ? clock_ns(CLOCK_THREAD_CPUTIME_ID) : 0;
    if ((*jvmti)->GetClassMethods(jvmti, type, count, &methods) == JVMTI_ERROR_NONE)
        jvm_deallocate(methods);
    int64_t spent_ns = start_ns ? clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns : 0;
    if (spent_ns > long_search_ns)
        *searched_ns += spent_ns;
    return *searched_ns < longest_search_ns;
}

static const char *consequence(void)
{
    return jvm_layout.recognised ? "the default walker takes the stacks"
                                 : "further methods appear as [unloaded]";
}

static void give_up(const char *cause)
{
    if (!atomic_compare_exchange_strong(&given_up, &(const char *){NULL}, cause))
        return;
    if (jvm_layout.recognised)
        clock_settings.use_agct = false;
    report(GIVEN_UP, cause, consequence());
}

static void JNICALL on_load(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass type)
{
    (void)jvmti, (void)env, (void)thread, (void)type;
}

static void JNICALL on_prepare(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass type)
{
    static _Atomic int64_t made, searched_ns;
    jint count = 0;
    (void)env, (void)thread;
    if (given_up)
        return;
    if (!make_ids(jvmti, type, &searched_ns, &count))
        give_up("makes them too slowly");
    if (jvm.version <= LAST_VERSION_THAT_KEEPS_IDS &&
        atomic_fetch_add(&made, count) + count >= MAX_NEW_IDS)
        give_up("never frees the millions that it has made");
}

static void make_all_ids(jvmtiEnv *jvmti, JNIEnv *env)
{
    _Atomic int64_t searched_ns = 0;
    jint count;
    jclass *types;
    if ((*env)->PushLocalFrame(env, 16) != JNI_OK)
        return;
    if ((*jvmti)->GetLoadedClasses(jvmti, &count, &types) == JVMTI_ERROR_NONE) {
        jvm_expect_locals(env, count);
        for (jint i = 0; i < count && !given_up; i++)
            if (!make_ids(jvmti, types[i], &searched_ns, &(jint){0}))
                give_up("makes them too slowly");
        jvm_deallocate(types);
    }
    (*env)->PopLocalFrame(env, NULL);
}

void method_ids_enable(JNIEnv *env, bool enabled)
{
    static jvmtiEnv *jvmti;
    if (enabled == is_enabled || (!jvmti && !(jvmti = jvm_new_jvmti())))
        return;
    is_enabled = enabled;
    jvmtiEventCallbacks callbacks = {.ClassLoad = on_load, .ClassPrepare = on_prepare};
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    jvm_set_event(jvmti, JVMTI_EVENT_CLASS_LOAD, enabled);
    jvm_set_event(jvmti, JVMTI_EVENT_CLASS_PREPARE, enabled);
    if (enabled)
        make_all_ids(jvmti, env);
}

const char *method_ids_obstacle(void)
{
    /* JDK 8 finds no frame at all when the limit for exceptions' traces is lifted. */
    const int64_t *depth = jvm.version == 8 ? vm_flag("MaxJavaStackTraceDepth", NULL) : NULL;
    if (depth && *depth <= 0)
        return "this JVM's -XX:MaxJavaStackTraceDepth leaves it no frames";
    return given_up ? "its method ids cost this JVM too much" : NULL;
}

static int64_t poll(int64_t time_ns, enum poll_kind kind)
{
    (void)time_ns, (void)kind;
    if (is_enabled && given_up) {
        header_notice(GIVEN_UP ".", given_up, consequence());
        if (jvm_layout.recognised)
            header_set("walker", "vmstructs");
    }
    return POLL_NO_HURRY;
}

const struct source method_ids_source = {.poll = poll};
