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

static int64_t duration_of(const struct call_span *span)
{
    return span->to_ns - span->from_ns;
}

/* Counts the innermost call as the agent would have, so that --include and --exclude apply. */
static void end_call(struct profile *profile, struct path *path)
{
    const struct single_call *call = path->calls[path->depth - 1];
    uint64_t duration_ns = (uint64_t)duration_of(&call->span);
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

/* Durations are exact, but starts are a little off, so a callee may seem to stick out of its caller
 * at either end. The middle of the shorter call does not. */
static bool are_nested(const struct call_span *one, const struct call_span *other)
{
    const struct call_span *inner = duration_of(one) < duration_of(other) ? one : other;
    const struct call_span *outer = inner == one ? other : one;
    int64_t middle_ns = inner->from_ns + duration_of(inner) / 2;
    return one->process == other->process && one->thread == other->thread &&
           middle_ns >= outer->from_ns && middle_ns < outer->to_ns;
}

static void begin_call(struct profile *profile, struct path *path, struct single_call *call)
{
    while (path->depth == CALLS_MAX_DEPTH ||
           (path->depth && !are_nested(&call->span, &path->calls[path->depth - 1]->span)))
        end_call(profile, path);
    uint32_t at = path->depth++;
    for (; at && duration_of(&path->calls[at - 1]->span) < duration_of(&call->span); at--) {
        path->calls[at] = path->calls[at - 1];
        path->frames[at] = path->frames[at - 1];
    }
    path->calls[at] = call;
    path->frames[at] = frame_named(profile->catalog, call->span.method);
}

/* A slow call is recorded twice: as a bare span, and with what it threw. */
static bool merge_twin(struct single_call *call, const struct single_call *twin)
{
    if (call_span_compare(call, twin) != 0 || call->span.method != twin->span.method)
        return false;
    call->threw = *twin->threw ? twin->threw : call->threw;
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
        if (i + 1 == calls->list.count || !merge_twin(call + 1, call))
            begin_call(profile, &path, call);
    }
    while (path.depth)
        end_call(profile, &path);
    bool is_traced = calls->list.count || profile->calls.patterns.count;
    array_free(&calls->list);
    if (is_traced && selection_has_event(profile->selection, event_types[EVENT_CALLS].name))
        texts_add(
            &profile->notices,
            "with this selection, only calls that were recorded singly count: those of matched "
            "methods that took 1 ms or more, and those kept as slow.");
}
