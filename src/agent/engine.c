#include "agent/engine.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/layout.h"
#include "agent/jvm/method_ids.h"
#include "agent/jvm/self_test.h"
#include "agent/jvm/vmstructs.h"
#include "agent/jvm/whole_name.h"
#include "agent/native/native.h"
#include "agent/resolve/stubs.h"
#include "agent/resolve/unloading.h"
#include "agent/threads/news.h"
#include "agent/threads/threads.h"
#include "agent/vitals/pauses.h"
#include "agent/writer/counters.h"
#include "agent/writer/deliver.h"
#include "agent/writer/header.h"
#include "agent/writer/rings.h"
#include "agent/writer/writer.h"
#include "sigsafe/code_cache.h"
#include "sigsafe/native_rules.h"
#include "sigsafe/thread_clock.h"

#include <inttypes.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void (*on_ready)(void), (*on_dying)(void);
static bool running, has_coarse_code;

void engine_lock(void)
{
    pthread_mutex_lock(&lock);
}

void engine_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static void JNICALL on_vm_init(jvmtiEnv *jvmti, JNIEnv *env, jthread thread)
{
    (void)jvmti, (void)thread;
    jvm_find_system_group(env);
    on_ready();
}

static void JNICALL on_vm_death(jvmtiEnv *jvmti, JNIEnv *env)
{
    (void)jvmti, (void)env;
    jvm.is_dying = true;
    on_dying();
}

static void JNICALL on_compiled(jvmtiEnv *jvmti, jmethodID method, jint size, const void *code,
                                jint map_size, const jvmtiAddrLocationMap *map, const void *info)
{
    (void)jvmti, (void)method, (void)size, (void)code, (void)map_size, (void)map, (void)info;
}

static void JNICALL on_collection(jvmtiEnv *jvmti)
{
    (void)jvmti;
    pauses_on_start();
    unloading_on_collection();
}

/* Without this flag compiled code is described only at safepoints, which blames the wrong inlined
 * method. Listening for compiled methods has the same effect, at more cost and risk. */
static void ask_for_precise_code(void)
{
    bool is_default = false;
    bool *flag = vm_flag("DebugNonSafepoints", &is_default);
    has_coarse_code = !(flag && *flag) && (jvm.attached_late || (flag && !is_default));
    if (flag) {
        *flag |= is_default;
        return;
    }
    jvmtiCapabilities capabilities = {.can_generate_compiled_method_load_events = 1};
    (*jvm.jvmti)->AddCapabilities(jvm.jvmti, &capabilities);
    jvm_set_event(jvm.jvmti, JVMTI_EVENT_COMPILED_METHOD_LOAD, true);
}

bool engine_init(JavaVM *vm, const struct engine_consumer *consumer, void (*ready)(void),
                 void (*dying)(void), struct error *error)
{
    if (!jvm_init(vm, error))
        return false;
    on_ready = ready;
    on_dying = dying;
    deliver_init(consumer);
    /* What every recording needs shares one environment: JDK 21 allocates for each environment
     * and each virtual thread. */
    jvmtiEventCallbacks callbacks = {.VMInit = on_vm_init,
                                     .VMDeath = on_vm_death,
                                     .CompiledMethodLoad = on_compiled,
                                     .DynamicCodeGenerated = stubs_on_code,
                                     .ThreadStart = news_on_start,
                                     .ThreadEnd = news_on_end,
                                     .GarbageCollectionStart = on_collection,
                                     .GarbageCollectionFinish = pauses_on_finish};
    (*jvm.jvmti)->SetEventCallbacks(jvm.jvmti, &callbacks, sizeof callbacks);
    ask_for_precise_code();
    for (const struct source *const *source = sources; *source; source++)
        if ((*source)->load)
            (*source)->load();
    jvm_set_event(jvm.jvmti, JVMTI_EVENT_VM_DEATH, true);
    if (jvm.attached_late)
        on_vm_init(jvm.jvmti, jvm_env(), NULL);
    else
        jvm_set_event(jvm.jvmti, JVMTI_EVENT_VM_INIT, true);
    return true;
}

/* On the writer, the one thread that is sure to be a plain JavaThread. */
static bool learn_jvm(JNIEnv *env, struct error *error)
{
    static bool learnt;
    if (learnt || !layout_learn_threads(env, error))
        return learnt;
    engine_lock();
    self_test_layout(env);
    whole_name_learn(env);
    /* Otherwise the first samples would take a page fault for each page of these. */
    memset(code_call_sites, 0, sizeof code_call_sites);
    memset(rule_cache, 0, sizeof rule_cache);
    header_learn_process();
    engine_unlock();
    if (!jvm_layout.recognised) {
        jvmtiCapabilities capabilities = {.can_get_line_numbers = 1, .can_get_source_file_name = 1};
        (*jvm.jvmti)->AddCapabilities(jvm.jvmti, &capabilities);
    }
    return learnt = true;
}

static bool start(JNIEnv *env, struct error *error)
{
    if (!rings_open(error))
        return false;
    engine_lock();
    counters_start();
    engine_unlock();
    if (!writer_start(learn_jvm, error))
        return false;
    if (!threads_start(env)) {
        writer_stop();
        return error_set(error, "out of memory");
    }
    native_start();
    unloading_start();
    engine_lock();
    running = true;
    if (has_coarse_code)
        header_notice("Some code was compiled before the profiler arrived or with "
                      "-XX:-DebugNonSafepoints, so inlined frames may be coarse. Start the JVM "
                      "with -agentpath:libsampler.so=idle for exact ones.");
    engine_unlock();
    return true;
}

static void configure(JNIEnv *env, const struct options *wanted)
{
    for (const struct source *const *source = sources; *source; source++)
        if ((*source)->configure)
            (*source)->configure(env, wanted);
}

bool engine_run(const struct options *wanted, struct error *error)
{
    JNIEnv *env = jvm_env();
    if (!running && !start(env, error))
        return false;
    bool wants_agct = wanted->walker == WALKER_AGCT;
    if (wants_agct || !jvm_layout.recognised)
        method_ids_enable(env, true);
    engine_lock();
    const char *obstacle = wants_agct ? method_ids_obstacle() : NULL;
    bool use_agct = (wants_agct && !obstacle) || !jvm_layout.recognised;
    capture_state.depth = (uint32_t)wanted->depth;
    clock_settings.use_agct = use_agct;
    header_set("walker", "%s", use_agct ? "agct" : "vmstructs");
    if (wants_agct && !use_agct)
        header_notice("walker=agct is ignored: %s.", obstacle);
    header_set("depth", "%" PRId64, wanted->depth);
    engine_unlock();
    if (!use_agct)
        method_ids_enable(env, false);
    configure(env, wanted);
    capture_call_writer();
    return true;
}

void engine_stop(void)
{
    static const struct options off;
    if (!running)
        return;
    JNIEnv *env = jvm_env();
    configure(env, &off);
    threads_stop_events();
    unloading_stop();
    bool quiet = rings_close();
    method_ids_enable(env, false);
    writer_stop();

    engine_lock();
    writer_drain(POLL_LAST);
    running = false;
    deliver_stop();
    header_clear();
    if (quiet) {
        native_stop();
        rings_release();
    }
    engine_unlock();
}

void engine_settle(void)
{
    if (running)
        writer_drain(POLL_SETTLE);
}

void engine_count(void)
{
    counters_deliver();
}

void engine_describe(void (*visit)(void *context, const struct event *event), void *context)
{
    header_describe(visit, context);
    for (const struct source *const *source = sources; *source; source++)
        if ((*source)->describe)
            (*source)->describe(visit, context);
}
