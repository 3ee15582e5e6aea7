#include "agent/memory/alloc.h"

#include "agent/engine.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/klass.h"
#include "agent/memory/live.h"
#include "agent/memory/spacing.h"
#include "agent/source/emit.h"
#include "agent/writer/counters.h"
#include "agent/writer/header.h"
#include "base/random.h"
#include "base/time.h"

#include <inttypes.h>

enum {
    /* About what the JVM spends on reaching the callback, which cannot be timed from within. */
    ALARM_COST_NS = 200,
    /* In a capture's words, past the deepest stack. */
    NAME_WORDS_AT = STACK_MAX_DEPTH + 1024
};

_Static_assert(NAME_WORDS_AT + KLASS_NAME_BYTES / 8 <= CAPTURE_WORDS, "the name must fit");

/* Heap sampling by its numbers in the specification, which the headers of JDK 8 lack. */
enum {
    SAMPLING_CAPABILITY = 43,
    SAMPLING_EVENT = 86,
    SET_INTERVAL_FUNCTION = 156
};

static const union {
    uint64_t bits[2];
    jvmtiCapabilities set;
} capability = {{UINT64_C(1) << SAMPLING_CAPABILITY}};

static jvmtiEnv *jvmti;
static bool has_complained;
static int64_t period_bytes; /* 0 while it is off */

static void sample(JNIEnv *env, jobject object, jclass type, uint64_t size, uint64_t weight)
{
    struct origin origin = capture_origin();
    union value values[LIVE_FIELDS] = {[SAMPLE_WEIGHT].number = weight,
                                       [ALLOC_COUNT].number =
                                           random_share(spacing_random(), weight, 1, size)};
    struct capture *capture = capture_begin(&event_types[EVENT_ALLOC]);
    if (!capture)
        return;
    values[SAMPLE_STACK].raw_stack = emit_own_stack(capture->words, 0);
    values[ALLOC_CLASS].text = klass_name(env, type, capture->words + NAME_WORDS_AT);
    capture_emit(capture, &event_types[EVENT_ALLOC], origin, values);
    live_offer(env, object, capture, origin, values);
    capture_end(capture);
    counters_add_cost(now_ns() - origin.time_ns);
}

static void JNICALL on_alarm(jvmtiEnv *unused, JNIEnv *env, jthread thread, jobject object,
                             jclass type, jlong size)
{
    (void)unused, (void)thread;
    uint64_t weight = spacing_weigh((uint64_t)size);
    if (weight)
        sample(env, object, type, (uint64_t)size, weight);
    counters_add_cost(ALARM_COST_NS);
}

static void JNICALL on_thread_start(jvmtiEnv *unused, JNIEnv *env, jthread thread)
{
    (void)unused, (void)env, (void)thread;
    spacing_thread_starts();
}

/* NULL, or why allocations cannot be sampled. */
static const char *take_capability(void)
{
    if (jvm.version < 11)
        return "this JVM has no heap sampling. Use JDK 11 or later";
    if (!jvmti && !(jvmti = jvm_new_jvmti()))
        return "the JVM refuses another JVMTI environment";
    if ((*jvmti)->AddCapabilities(jvmti, &capability.set) != JVMTI_ERROR_NONE)
        return "another agent holds the JVM's heap sampling. Stop that agent, and start again";
    const void *callbacks[] = {[JVMTI_EVENT_THREAD_START - JVMTI_MIN_EVENT_TYPE_VAL] =
                                   on_thread_start,
                               [SAMPLING_EVENT - JVMTI_MIN_EVENT_TYPE_VAL] = on_alarm};
    (*jvmti)->SetEventCallbacks(jvmti, (const jvmtiEventCallbacks *)callbacks, sizeof callbacks);
    return NULL;
}

static void stop(void)
{
    jvm_set_event(jvmti, (jvmtiEvent)SAMPLING_EVENT, false);
    jvm_set_event(jvmti, JVMTI_EVENT_THREAD_START, false);
    /* Only one agent can hold it, so another may be waiting. */
    (*jvmti)->RelinquishCapabilities(jvmti, &capability.set);
    spacing_start(0);
}

static void start(JNIEnv *env, int64_t wanted_bytes)
{
    klass_learn(env);
    jvmtiError (*set_interval)(jvmtiEnv *, jint) =
        ((void *const *)*jvmti)[SET_INTERVAL_FUNCTION - 1];
    set_interval(jvmti, (jint)wanted_bytes);
    spacing_start((uint64_t)wanted_bytes);
    jvm_set_event(jvmti, JVMTI_EVENT_THREAD_START, true);
    jvm_set_event(jvmti, (jvmtiEvent)SAMPLING_EVENT, true);
}

static void configure(JNIEnv *env, const struct options *wanted)
{
    /* A budget may stretch the period past what JVMTI takes. */
    int64_t wanted_bytes = wanted->alloc_bytes < INT32_MAX ? wanted->alloc_bytes : INT32_MAX;
    const char *obstacle = wanted_bytes && !period_bytes ? take_capability() : NULL;
    engine_lock();
    if (obstacle)
        header_notice("Allocations are not recorded: %s.", obstacle);
    else if (wanted_bytes)
        header_set("alloc.period", "%" PRId64, wanted_bytes);
    engine_unlock();
    if (obstacle && !has_complained && !jvm.attached_late)
        report("Allocations are not recorded: %s.", obstacle);
    has_complained = obstacle != NULL;
    if (obstacle)
        return;
    live_switch(wanted->live ? wanted_bytes : 0);
    if (wanted_bytes && wanted_bytes != period_bytes)
        start(env, wanted_bytes);
    else if (!wanted_bytes && period_bytes)
        stop();
    period_bytes = wanted_bytes;
}

const struct source alloc_source = {.configure = configure};
