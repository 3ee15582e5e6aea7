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
    uintptr_t monitor = value ^ INQUIRY_TAG;
    const struct event_type *type = &event_types[monitor ? EVENT_LOCK_HOLDER : EVENT_WALL];
    struct origin origin = capture_origin();
    struct capture *capture = !monitor || still_owns(monitor) ? capture_begin(type) : NULL;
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
    capture_add(&capture->signal_ns, clock_settings.signal_cost_ns + now_ns() - origin.time_ns);
    capture_end(capture);
}
