#include "model/single_calls.h"

#include "model/layout.h"
#include "schema/event_types.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

/* The calls that are under way, the outermost first. */
struct path {
    struct single_call *calls[CALLS_MAX_DEPTH];
    uint32_t frames[CALLS_MAX_DEPTH];
    uint32_t depth;
};

static void take_event(void *context, const struct event *event)
{
    struct single_calls *calls = context;
    struct profile *profile = calls->profile;
    struct single_call call = {0};
    if (!call_span_read(&call.span, profile->catalog, profile->process, event))
        return;
    int threw = typed_field(event->type, "threw", FIELD_TEXT);
    call.threw = threw < 0 ? "" : profile_text(profile, event->values[threw].text);
    must(array_push(&calls->list, call));
}

void single_calls_begin(struct single_calls *calls, struct profile *profile)
{
    *calls = (struct single_calls){.profile = profile};
    profile->needs.calls = false;
    profile->tap = take_event;
    profile->tap_context = calls;
}

static uint32_t frame_named(struct catalog *catalog, const char *method)
{
    const char *dot = strrchr(method, '.');
    const char *holder = catalog_text(catalog, method, dot ? (size_t)(dot - method) : 0);
    must(holder);
    uint32_t id =
        catalog_add_method(catalog, (struct method){holder, dot ? dot + 1 : method, "", ""});
    uint32_t frame = catalog_add_frame(catalog, (struct frame){id, FRAME_JAVA, -1, 0});
    must(frame);
    return frame;
}

/* Counts the innermost call as the agent would have, so that --include and --exclude apply. */
static void end_call(struct profile *profile, struct path *path)
{
    const struct single_call *call = path->calls[path->depth - 1];
    uint64_t duration_ns = (uint64_t)(call->span.to_ns - call->span.from_ns);
    char histogram[32];
    snprintf(histogram, sizeof histogram, "%" PRIu64 ":1", duration_ns);
    union value values[CALLS_FIELDS] = {[CALLS_PATH].stack = {path->frames, path->depth},
                                        [CALLS_METHOD].text = call->span.method,
                                        [CALLS_THREW].text = call->threw,
                                        [CALLS_COUNT].number = 1,
                                        [CALLS_TOTAL].number = duration_ns,
                                        [CALLS_SELF].number =
                                            duration_ns - MIN(call->callees_ns, duration_ns),
                                        [CALLS_MAX].number = duration_ns,
                                        [CALLS_HISTOGRAM].text = histogram};
    profile_listener(profile).event(
        profile, &(struct event){&event_types[EVENT_CALLS], call->span.from_ns, .values = values});
    if (--path->depth)
        path->calls[path->depth - 1]->callees_ns += duration_ns;
}

/* Starts are rounded down, so a callee may seem to end a little after its caller. */
static bool is_within(const struct call_span *inner, const struct call_span *outer)
{
    return inner->process == outer->process && inner->thread == outer->thread &&
           inner->from_ns + (inner->to_ns - inner->from_ns) / 2 < outer->to_ns;
}

/* A slow call is recorded twice: as a bare span, and with what it threw. */
static bool merge_twin(struct single_call *call, const struct single_call *next)
{
    if (call_span_compare(call, next) != 0 || call->span.method != next->span.method)
        return false;
    call->threw = *next->threw ? next->threw : call->threw;
    return true;
}

void single_calls_end(struct single_calls *calls)
{
    struct profile *profile = calls->profile;
    profile->needs.calls = true;
    profile->tap = NULL;
    array_sort(&calls->list, call_span_compare);
    struct path path = {0};
    for (size_t i = 0; i < calls->list.count; i++) {
        struct single_call *call = &calls->list.items[i];
        if (path.depth && merge_twin(path.calls[path.depth - 1], call))
            continue;
        while (path.depth == CALLS_MAX_DEPTH ||
               (path.depth && !is_within(&call->span, &path.calls[path.depth - 1]->span)))
            end_call(profile, &path);
        path.calls[path.depth] = call;
        path.frames[path.depth++] = frame_named(profile->catalog, call->span.method);
    }
    while (path.depth)
        end_call(profile, &path);
    array_free(&calls->list);
    texts_add(&profile->notices,
              "with this selection, only calls that were recorded singly count: those of matched "
              "methods that took 1 ms or more, and those kept as slow.");
}
