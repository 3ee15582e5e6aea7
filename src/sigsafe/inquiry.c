#include "sigsafe/inquiry.h"

#include "sigsafe/capture.h"
#include "sigsafe/monitor.h"
#include "sigsafe/thread_clock.h"
#include "sigsafe/walk.h"

static bool still_owns(uintptr_t monitor)
{
    uintptr_t thread = own_java_thread();
    struct monitor_owner owner;
    return thread && monitor_read_owner(monitor, &owner) && monitor_is_owned_by(&owner, thread);
}

void inquiry_answer(uint64_t value, ucontext_t *context)
{
    /* As with CPU samples, the thread gets at least as much time as its walks take. */
    static _Thread_local int64_t rest_until_ns __attribute__((tls_model("initial-exec")));
    uintptr_t monitor = value ^ INQUIRY_TAG;
    const struct event_type *type = &event_types[monitor ? EVENT_LOCK_HOLDER : EVENT_WALL];
    struct origin origin = capture_origin();
    bool answers = origin.time_ns >= rest_until_ns && (!monitor || still_owns(monitor));
    struct capture *capture = answers ? capture_begin(type) : NULL;
    if (!capture)
        return;
    uint32_t depth = capture_state.depth;
    struct raw_stack stack = clock_settings.use_agct
                                 ? walk_interrupted_agct(context, capture->words, depth)
                                 : walk_interrupted(context, capture->words, depth);
    union value holder[HOLDER_FIELDS] = {
        [HOLDER_STACK].raw_stack = stack, [HOLDER_LOCK_ID].number = monitor_id(monitor)};
    union value wall[WALL_FIELDS] = {[SAMPLE_STACK].raw_stack = stack,
                                     [SAMPLE_WEIGHT].number = origin.tid,
                                     [WALL_STATE].text = ""};
    capture_emit(capture, type, origin, monitor ? holder : wall);
    int64_t spent_ns = now_ns() - origin.time_ns;
    rest_until_ns = origin.time_ns + 2 * spent_ns;
    capture_add(&capture->signal_ns, clock_settings.signal_cost_ns + spent_ns);
    capture_end(capture);
}
