#include "agent/resolve/unloading.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/perf_data.h"
#include "sigsafe/capture.h"
#include "sigsafe/futex.h"

enum {
    WARY_COLLECTIONS = 16, /* after a class was unloaded, or recording began */
};

/* Redefinition frees old methods without counting them. */
static const int64_t recheck_ns = 10 * SECOND;
static const int64_t longest_wait_ns = 5 * MILLISECOND;
static const int64_t rare_collection_ns = 200 * MILLISECOND;

uint32_t unloading_last_gc_count;

static const volatile int64_t *unloaded_classes;
static int64_t unloaded_seen, recheck_at_ns;
static uint32_t draining_for;
static _Atomic uint32_t wary_until, asked_for, drained_for;

static bool has_backlog(void)
{
    for (uint32_t i = 0; i < capture_state.cpu_count * LANE_COUNT; i++)
        if (ring_used(&capture_state.rings[i]))
            return true;
    return false;
}

/* Has the samples named before their classes can go. The writer is nearly always faster than the
 * collector; only an application that has been unloading classes is made to wait for it. */
void unloading_on_collection(void)
{
    static int64_t previous_ns;
    uint32_t count = ++capture_state.gc_count;
    int64_t time_ns = now_ns();
    bool wary = count <= wary_until, rare = time_ns - previous_ns > rare_collection_ns;
    previous_ns = time_ns;
    if ((!wary && !rare) || !has_backlog())
        return;
    asked_for = count;
    capture_call_writer();
    for (uint32_t done;
         wary && (done = drained_for) != count && now_ns() < time_ns + longest_wait_ns;)
        futex_wait_until(&drained_for, done, time_ns + longest_wait_ns);
}

void unloading_start(void)
{
    jvmtiCapabilities capabilities = {.can_generate_garbage_collection_events = 1};
    (*jvm.jvmti)->AddCapabilities(jvm.jvmti, &capabilities);
    unloaded_classes = perf_data_counter("java.cls.unloadedClasses");
    unloaded_seen = unloaded_classes ? *unloaded_classes : 0;
    wary_until = capture_state.gc_count + WARY_COLLECTIONS / 4;
    jvm_set_event(jvm.jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_START, true);
}

void unloading_stop(void)
{
    jvm_set_event(jvm.jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_START, false);
}

void unloading_check(void)
{
    if (unloaded_classes && *unloaded_classes == unloaded_seen)
        return;
    unloading_last_gc_count = capture_state.gc_count;
    if (unloaded_classes) {
        unloaded_seen = *unloaded_classes;
        wary_until = unloading_last_gc_count + WARY_COLLECTIONS;
    }
}

void unloading_before_drain(int64_t now_ns)
{
    draining_for = asked_for;
    unloading_check();
    if (now_ns >= recheck_at_ns) {
        recheck_at_ns = now_ns + recheck_ns;
        unloading_last_gc_count = capture_state.gc_count;
    }
}

bool unloading_is_urgent(void)
{
    return asked_for != drained_for;
}

void unloading_after_drain(void)
{
    if (atomic_exchange(&drained_for, draining_for) != draining_for)
        futex_wake(&drained_for);
}
