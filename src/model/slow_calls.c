#include "model/slow_calls.h"

#include "model/layout.h"
#include "schema/event_types.h"

#include <string.h>

static uint64_t thread_key(const struct catalog *catalog, uint32_t id)
{
    const struct thread_identity *thread = catalog_thread(catalog, id);
    return thread->java_id ? thread->java_id << 1 : (uint64_t)thread->tid << 1 | 1;
}

bool call_span_read(struct call_span *span, struct catalog *catalog, uint32_t process,
                    const struct event *event)
{
    if (!event->thread || (strcmp(event->type->name, event_types[EVENT_CALL].name) != 0 &&
                           strcmp(event->type->name, event_types[EVENT_CALL_SPAN].name) != 0))
        return false;
    int duration = typed_field(event->type, "duration_ns", FIELD_DURATION);
    int method = typed_field(event->type, "method", FIELD_TEXT);
    *span =
        (struct call_span){thread_key(catalog, event->thread), event->time_ns, .process = process};
    if (duration < 0 || method < 0 ||
        __builtin_add_overflow(span->from_ns, event->values[duration].number, &span->to_ns))
        return false;
    const char *name = event->values[method].text;
    span->method = catalog_text(catalog, name, strlen(name));
    must(span->method);
    return true;
}

void slow_calls_add(struct slow_calls *calls, struct catalog *catalog, uint32_t process,
                    const struct event *event)
{
    struct call_span span;
    if (call_span_read(&span, catalog, process, event)) {
        must(array_push(&calls->spans, span));
        calls->recorded++;
    }
}

static int compare_threads(const struct call_span *left, const struct call_span *right)
{
    return left->process != right->process ? ORDER(left->process, right->process)
                                           : ORDER(left->thread, right->thread);
}

int call_span_compare(const void *left_span, const void *right_span)
{
    const struct call_span *left = left_span;
    const struct call_span *right = right_span;
    int order = compare_threads(left, right);
    order = order ? order : ORDER(left->from_ns, right->from_ns);
    return order ? order : ORDER(right->to_ns, left->to_ns);
}

static uint64_t least_duration_ns(const struct selection *selection, struct calls *figures,
                                  const char *name)
{
    if (selection->slower_than_share == 0)
        return (uint64_t)selection->slower_than_ns;
    const struct traced_method *method = calls_method(figures, name);
    return method && method->figures.calls
               ? calls_percentile_floor_ns(&method->figures, selection->slower_than_share)
               : UINT64_MAX;
}

/* Keeps the spans that are long enough. */
static void drop_fast(struct slow_calls *calls, const struct selection *selection,
                      struct calls *figures)
{
    struct map limit_ids = {0}; /* by a method name's address */
    ARRAY(uint64_t) limits_ns = {0};
    size_t kept = 0;
    for (size_t i = 0; i < calls->spans.count; i++) {
        struct call_span span = calls->spans.items[i];
        uint32_t id = map_get(&limit_ids, (uintptr_t)span.method);
        if (!id) {
            must(array_push(&limits_ns, least_duration_ns(selection, figures, span.method)));
            id = (uint32_t)limits_ns.count;
            must(map_put(&limit_ids, (uintptr_t)span.method, id));
        }
        calls->incomplete |= limits_ns.items[id - 1] < CALL_SPAN_LEAST_NS;
        if ((uint64_t)span.to_ns - (uint64_t)span.from_ns >= limits_ns.items[id - 1])
            calls->spans.items[kept++] = span;
    }
    calls->spans.count = kept;
    array_free(&limits_ns);
    map_free(&limit_ids);
}

void slow_calls_choose(struct slow_calls *calls, const struct selection *selection,
                       struct calls *figures)
{
    drop_fast(calls, selection, figures);
    array_sort(&calls->spans, call_span_compare);
    size_t kept = 0;
    for (size_t i = 0; i < calls->spans.count; i++) {
        struct call_span span = calls->spans.items[i];
        struct call_span *last = kept ? &calls->spans.items[kept - 1] : NULL;
        if (!last || compare_threads(last, &span) != 0 || span.from_ns > last->to_ns)
            calls->spans.items[kept++] = span;
        else if (span.to_ns > last->to_ns)
            last->to_ns = span.to_ns;
    }
    calls->spans.count = kept;
}

static int compare_with_instant(const void *instant_span, const void *call_span)
{
    const struct call_span *instant = instant_span;
    const struct call_span *call = call_span;
    int order = compare_threads(instant, call);
    return order ? order : (instant->from_ns >= call->to_ns) - (instant->from_ns < call->from_ns);
}

bool slow_calls_cover(const struct slow_calls *calls, struct catalog *catalog, uint32_t process,
                      const struct event *event)
{
    if (!event->thread || !calls->spans.count)
        return false;
    struct call_span instant = {thread_key(catalog, event->thread), event->time_ns,
                                .process = process};
    /* A callee's start may seem to lie just before its caller's; its middle does not. */
    struct call_span call;
    if (!(event->type->flags & EVENT_SAMPLED) && call_span_read(&call, catalog, process, event))
        instant.from_ns += (call.to_ns - call.from_ns) / 2;
    /* A rounded time is early by half its unit on average. */
    if (event->type->flags & EVENT_SAMPLED && instant.from_ns < INT64_MAX - UINT32_MAX)
        instant.from_ns += event->type->time_unit_ns / 2;
    return bsearch(&instant, calls->spans.items, calls->spans.count, sizeof instant,
                   compare_with_instant);
}

void slow_calls_free(struct slow_calls *calls)
{
    array_free(&calls->spans);
}
