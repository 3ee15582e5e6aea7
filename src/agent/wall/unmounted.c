#include "agent/wall/unmounted.h"

#include "agent/jvm/jvm.h"
#include "agent/lock/pending.h"
#include "agent/lock/thread_fields.h"
#include "agent/virtual/mounts.h"

enum {
    VIRTUAL_THREAD_END = 88 /* its number in the specification, which older headers lack */
};

static jvmtiEnv *jvmti;

static void JNICALL on_unmount(jvmtiEnv *unused, JNIEnv *env, jthread thread)
{
    (void)unused;
    pending_begin(
        env, &(struct wait_start){
                 .way = WAY_AWAY, .origin = capture_origin(), .thread = thread, .kind = KIND_WALL});
}

/* Also at a thread's end, which the JVM announces as an unmount first. */
static void JNICALL on_mount(jvmtiEnv *unused, JNIEnv *env, jthread thread)
{
    (void)unused;
    pending_end(env, thread, WAY_AWAY);
}

static bool prepare(JNIEnv *env)
{
    if (jvmti || !thread_fields_learn(env) || !(jvmti = jvm_new_jvmti()))
        return jvmti;
    const void *callbacks[] = {[VIRTUAL_THREAD_END - JVMTI_MIN_EVENT_TYPE_VAL] = on_mount};
    (*jvmti)->SetEventCallbacks(jvmti, (const jvmtiEventCallbacks *)callbacks, sizeof callbacks);
    return true;
}

/* No wait begins unless its end will be heard of. */
void unmounted_tune(JNIEnv *env, int64_t period_ns)
{
    if (jvm.version < 21 || !prepare(env))
        return;
    if (!period_ns)
        pending_tune(KIND_WALL, 0);
    mounts_listen(jvmti, period_ns ? on_mount : NULL, period_ns ? on_unmount : NULL);
    if (jvm_set_event(jvmti, (jvmtiEvent)VIRTUAL_THREAD_END, period_ns != 0))
        pending_tune(KIND_WALL, period_ns);
}
