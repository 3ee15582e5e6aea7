#include "agent/lock/lock.h"

#include "agent/cpu/signals.h"
#include "agent/cpu/timers.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/klass.h"
#include "agent/lock/blame.h"
#include "agent/lock/holders.h"
#include "agent/lock/parks.h"
#include "agent/lock/pending.h"
#include "agent/lock/thread_fields.h"
#include "agent/threads/pinned.h"
#include "agent/writer/deliver.h"
#include "agent/writer/header.h"
#include "sigsafe/monitor.h"

#include <inttypes.h>

static jvmtiEnv *jvmti;
static const char *obstacle; /* a notice, if some waits cannot be recorded */

static void JNICALL on_contention(jvmtiEnv *unused, JNIEnv *env, jthread thread, jobject object)
{
    (void)unused;
    struct wait_start start = {WAY_MONITOR, capture_origin(), thread, object, KIND_LOCK, 0, 0};
    start.monitor = holders_monitor_of(env, object);
    if (start.monitor) {
        start.lock_id = monitor_id(start.monitor);
        holders_see_monitor(start.monitor, start.origin.time_ns);
    }
    pending_begin(env, &start);
}

static void JNICALL on_entry(jvmtiEnv *unused, JNIEnv *env, jthread thread, jobject object)
{
    (void)unused, (void)object;
    pending_end(env, thread, WAY_MONITOR);
}

static void JNICALL on_wait(jvmtiEnv *unused, JNIEnv *env, jthread thread, jobject object,
                            jlong timeout)
{
    (void)unused, (void)timeout;
    pending_begin(env, &(struct wait_start){WAY_OBJECT_WAIT, capture_origin(), thread, object,
                                            KIND_WAIT, 0, 0});
}

static void JNICALL on_waited(jvmtiEnv *unused, JNIEnv *env, jthread thread, jobject object,
                              jboolean timed_out)
{
    (void)unused, (void)object, (void)timed_out;
    pending_end(env, thread, WAY_OBJECT_WAIT);
}

static bool prepare_monitors(void)
{
    jvmtiCapabilities capabilities = {.can_generate_monitor_events = 1};
    jvmtiEventCallbacks callbacks = {.MonitorContendedEnter = on_contention,
                                     .MonitorContendedEntered = on_entry,
                                     .MonitorWait = on_wait,
                                     .MonitorWaited = on_waited};
    jvmtiEnv *made = jvm_new_jvmti();
    if (made && !(*made)->AddCapabilities(made, &capabilities) &&
        !(*made)->SetEventCallbacks(made, &callbacks, sizeof callbacks))
        jvmti = made;
    return jvmti;
}

static void prepare(JNIEnv *env)
{
    static bool is_prepared;
    if (is_prepared || (*env)->PushLocalFrame(env, 32) != JNI_OK)
        return;
    is_prepared = true;
    klass_learn(env);
    holders_learn();
    if (!thread_fields_learn(env) || !prepare_monitors())
        obstacle = "Locks are not recorded: the JVM refuses monitor events.";
    else if (!parks_hook(env))
        obstacle = "Platform threads' waits in java.util.concurrent are not recorded: Unsafe.park "
                   "cannot be hooked in this JVM.";
    (*env)->PopLocalFrame(env, NULL);
}

static void listen(bool on)
{
    static const jvmtiEvent events[] = {JVMTI_EVENT_MONITOR_CONTENDED_ENTERED,
                                        JVMTI_EVENT_MONITOR_CONTENDED_ENTER,
                                        JVMTI_EVENT_MONITOR_WAITED, JVMTI_EVENT_MONITOR_WAIT};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        jvm_set_event(jvmti, events[i], on);
    parks_listen(jvmti, on);
}

static void configure(JNIEnv *env, const struct options *wanted)
{
    bool was_on = pending_periods_ns[KIND_LOCK];
    if (wanted->lock_ns)
        prepare(env);
    engine_lock();
    if (wanted->lock_ns) {
        timers_init();
        timers_use_signal(signals_claim());
        header_set("lock.period", "%" PRId64, wanted->lock_ns);
        header_set("wait.period", "%" PRId64, wanted->lock_ns);
        if (obstacle)
            header_notice("%s", obstacle);
    }
    engine_unlock();
    if (!jvmti)
        return;
    if (wanted->lock_ns && !was_on) {
        pinned_open(env);
        listen(true);
    }
    pending_tune(KIND_WAIT, wanted->lock_ns);
    pending_tune(KIND_LOCK, wanted->lock_ns);
    if (!wanted->lock_ns && was_on) {
        listen(false);
        pinned_close();
    }
}

static int64_t poll(int64_t time_ns, enum poll_kind kind)
{
    pending_deliver(KIND_WAIT, time_ns, kind != POLL_ROUND);
    pending_deliver(KIND_LOCK, time_ns, kind != POLL_ROUND);
    blame_deliver(time_ns);
    if (!pending_periods_ns[KIND_LOCK])
        blame_forget();
    return POLL_NO_HURRY;
}

static bool take(const struct event *event, uint32_t gc_count)
{
    (void)gc_count;
    return blame_take(event);
}

static void on_catalog_end(const struct catalog *old)
{
    (void)old;
    blame_forget();
}

const struct source lock_source = {
    .configure = configure,
    .poll = poll,
    .takes = take,
    .catalog_ends = on_catalog_end,
};
