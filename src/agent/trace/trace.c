#include "agent/trace/trace.h"

#include "agent/background.h"
#include "agent/jvm/vmstructs.h"
#include "agent/source/ticks.h"
#include "agent/trace/class_hook.h"
#include "agent/trace/expenses.h"
#include "agent/trace/loaded.h"
#include "agent/trace/nodes.h"
#include "agent/trace/probes.h"
#include "agent/trace/publish.h"
#include "agent/trace/rests.h"
#include "agent/trace/rules.h"
#include "agent/trace/settler.h"
#include "agent/trace/slow_calls.h"
#include "agent/trace/suggest.h"
#include "agent/trace/summary.h"
#include "agent/writer/deliver.h"
#include "agent/writer/header.h"

#include <pthread.h>

#define PERIOD_NS SECOND

static const char restorer_name[] = "sampler-restore";

/* Held, before any other lock here, while the rules change. */
static pthread_mutex_t change_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t rules_changed = PTHREAD_COND_INITIALIZER;
static bool is_prepared, has_restorer;
/* These change only with the engine's lock. */
static bool is_on;
static int64_t budget_ppm, period_start_ns, period_start_cpu_ns;

static bool make_environment(void)
{
    if (trace_jvmti)
        return true;
    jvmtiEnv *jvmti = jvm_new_jvmti();
    jvmtiCapabilities needed = {.can_retransform_classes = 1, .can_get_constant_pool = 1};
    jvmtiEventCallbacks callbacks = {.ClassFileLoadHook = on_class_bytes,
                                     .ClassPrepare = on_class_prepare,
                                     .ThreadEnd = on_thread_end};
    if (jvmti && !(*jvmti)->AddCapabilities(jvmti, &needed) &&
        !(*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks))
        trace_jvmti = jvmti;
    return trace_jvmti;
}

void trace_prepare(void)
{
    /* With this capability JDK 8 gives up its archive of classes, or under -Xshare:on will not
     * start. */
    const bool *shares_classes = jvm.version == 8 ? vm_flag("UseSharedSpaces", NULL) : NULL;
    if (shares_classes && *shares_classes)
        return;
    /* Any environment will do, and one more would slow virtual threads even while we are idle. */
    jvmtiCapabilities needed = {.can_retransform_classes = 1};
    is_prepared = !(*jvm.jvmti)->AddCapabilities(jvm.jvmti, &needed);
}

/* A rule that rests must see classes too, to be whole when it is next asked for. */
static void set_events(void)
{
    bool sees_classes = is_on || rests_next_end_ns();
    jvm_set_event(trace_jvmti, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, sees_classes);
    jvm_set_event(trace_jvmti, JVMTI_EVENT_CLASS_PREPARE, sees_classes);
    jvm_set_event(trace_jvmti, JVMTI_EVENT_THREAD_END, is_on);
}

static void apply_rules(JNIEnv *jni, uint64_t added)
{
    set_events();
    settler_run(jni, added);
    rests_skip_probes(jni);
}

static void *restore_when_due(void *unused)
{
    pthread_mutex_lock(&change_lock);
    for (int64_t end_ns; !jvm.is_dying && (end_ns = rests_next_end_ns());) {
        int64_t time_ns = clock_ns(CLOCK_REALTIME);
        JNIEnv *jni = time_ns >= end_ns ? jvm_attach(restorer_name) : NULL;
        if (!jni) {
            struct timespec deadline = timespec_of(time_ns < end_ns ? end_ns : time_ns + SECOND);
            pthread_cond_timedwait(&rules_changed, &change_lock, &deadline);
            continue;
        }
        sites_lock();
        rules_remove(rests_ended(time_ns));
        sites_unlock();
        apply_rules(jni, 0);
        (*jvm.vm)->DetachCurrentThread(jvm.vm);
    }
    has_restorer = false;
    pthread_mutex_unlock(&change_lock);
    return unused;
}

static bool install(JNIEnv *jni, struct error *error)
{
    static bool is_installed;
    if (is_installed)
        return true;
    if (!make_environment())
        return error_set(error, "cannot trace: this JVM does not retransform classes");
    if (!sites_init() || !nodes_init() || !loaded_push_frame(jni))
        return error_set(error, "cannot trace: out of memory");
    ticks_calibrate();
    is_installed = probes_install(jni, error) &&
                   (class_hook_init(jni) || error_set(error, "cannot trace: out of memory"));
    (*jni)->ExceptionClear(jni);
    (*jni)->PopLocalFrame(jni, NULL);
    return is_installed;
}

/* Probes that raced with the last stop may have counted something since. */
static void discard_counts(void)
{
    struct harvest harvest = tally_harvest();
    harvest_free(&harvest);
    nodes_clear();
}

static void begin_period(void)
{
    period_start_ns = now_ns();
    period_start_cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    slow_calls_begin_period();
}

static bool switch_on(JNIEnv *jni, struct error *error)
{
    if (!install(jni, error))
        return false;
    if (!settler_start())
        return error_set(error, "cannot trace: no thread can be started");
    discard_counts();
    engine_lock();
    is_on = true;
    begin_period();
    engine_unlock();
    return true;
}

static bool set_rules(const char *items, int64_t follow, uint64_t *added, struct error *error)
{
    sites_lock();
    bool is_set = rules_set(items, (uint32_t)follow, added, error);
    sites_unlock();
    return is_set;
}

static void switch_off(JNIEnv *jni)
{
    settler_stop();
    if (jvm.is_dying)
        summary_report_misses();
    uint64_t added;
    set_rules("", 0, &added, &(struct error){0});
    probes_end_session();
    engine_lock();
    is_on = false;
    engine_unlock();
    if (!jvm.is_dying)
        apply_rules(jni, 0);
    discard_counts();
}

static void warn_if_unprepared(const char *items)
{
    sites_lock();
    bool may_rewrite = site_count() || strcmp(items, TRACE_ANNOTATED "\n") != 0;
    sites_unlock();
    if (may_rewrite && !is_prepared && jvm.version < 25)
        header_notice("Tracing began in a running JVM, which then discards all its compiled code "
                      "once, so the first calls may be slow. Start the JVM with "
                      "-agentpath:libsampler.so=idle to avoid that.");
    is_prepared |= may_rewrite;
}

static void retune(JNIEnv *jni, const struct options *wanted)
{
    struct error error;
    uint64_t added = 0;
    bool works = (is_on || switch_on(jni, &error)) &&
                 set_rules(wanted->trace, wanted->follow, &added, &error);
    if (is_on)
        apply_rules(jni, added);
    if (added)
        suggest_for_misses(jni);
    engine_lock();
    budget_ppm = wanted->budget_ppm;
    if (works) {
        warn_if_unprepared(wanted->trace);
        publish_news(added);
    } else {
        header_notice("%s", error.message);
        report("%s", error.message);
    }
    engine_unlock();
}

static void configure(JNIEnv *jni, const struct options *wanted)
{
    if (!*wanted->trace && !is_on)
        return;
    pthread_mutex_lock(&change_lock);
    if (*wanted->trace)
        retune(jni, wanted);
    else
        switch_off(jni);
    if (!has_restorer && !jvm.is_dying && rests_next_end_ns())
        has_restorer = background_start(restorer_name, restore_when_due, NULL, &(struct error){0});
    pthread_cond_signal(&rules_changed);
    pthread_mutex_unlock(&change_lock);
}

static void end_period(void)
{
    struct harvest harvest = tally_harvest();
    expenses_review(&harvest, budget_ppm, clock_ns(CLOCK_PROCESS_CPUTIME_ID) - period_start_cpu_ns);
    begin_period();
    ticks_calibrate();
    publish_news(false);
    publish_calls(&harvest);
    if (harvest.lost_calls)
        deliver_now(
            EVENT_COUNTER,
            (union value[]){
                [COUNTER_NAME].text = "calls.lost", [COUNTER_ADDED].number = harvest.lost_calls});
    harvest_free(&harvest);
    sites_lock();
    bool is_full = site_count() + 1 == MAX_SITES;
    sites_unlock();
    if (is_full)
        header_notice("Tracing has met its limit of %d methods, and leaves further ones alone.",
                      MAX_SITES - 1);
}

static int64_t poll(int64_t time_ns, enum poll_kind kind)
{
    (void)time_ns;
    if (!is_on)
        return POLL_NO_HURRY;
    if (kind != POLL_ROUND || now_ns() >= period_start_ns + PERIOD_NS)
        end_period();
    if (kind == POLL_SETTLE) {
        if (jvm_env())
            suggest_for_misses(jvm_env());
        publish_news(true);
    }
    return period_start_ns + PERIOD_NS - now_ns();
}

static void describe(event_visitor *visit, void *context)
{
    if (is_on)
        publish_description(visit, context);
}

const struct source trace_source = {.configure = configure, .poll = poll, .describe = describe};
