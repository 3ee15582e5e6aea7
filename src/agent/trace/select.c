#include "agent/engine.h"
#include "agent/trace/publish.h"
#include "agent/trace/rules.h"
#include "agent/trace/trace.h"

/* An event being cut to a recording's patterns. */
struct cut {
    const struct options *asked;
    uint64_t rules;
    union value values[CALLS_FIELDS];
    uint32_t path[CALLS_MAX_DEPTH];
};

/* A call that only others trace is part of the self time of the last call that we do. */
static bool cut_calls(struct cut *cut)
{
    struct stack whole = cut->values[CALLS_PATH].stack;
    const uint32_t *ids = publish_path_sites();
    const struct site *last = NULL;
    uint32_t depth = 0;
    int64_t levels = 0;
    bool is_ours = false, is_truncated = !ids[0];
    for (uint32_t i = 0; i < whole.depth; i++) {
        const struct site *site = &sites[ids[i]];
        bool is_matched = site->matched & cut->rules;
        bool is_followed = levels && site->planned.rules & cut->rules;
        is_ours = is_matched || is_followed || !ids[i];
        if (!is_ours)
            continue;
        levels = is_matched || is_truncated ? cut->asked->follow : levels - 1;
        cut->path[depth++] = whole.frames[i];
        last = site;
    }
    if (!last || !last->title)
        return false;
    cut->values[CALLS_PATH].stack = (struct stack){cut->path, depth};
    cut->values[CALLS_METHOD].text = last->title;
    if (!is_ours) {
        cut->values[CALLS_THREW].text = cut->values[CALLS_HISTOGRAM].text = "";
        cut->values[CALLS_COUNT].number = cut->values[CALLS_TOTAL].number = 0;
        cut->values[CALLS_MAX].number = 0;
    }
    return true;
}

static uint64_t rules_matching(const char *title)
{
    uint64_t matched = 0;
    for (uint32_t id = site_with_title(title); id; id = sites[id].next_with_title)
        matched |= sites[id].matched;
    return matched;
}

static bool is_frame_of(uint32_t frame, const char *title)
{
    const struct catalog *catalog = engine_catalog();
    const struct method *method = catalog_method(catalog, catalog_frame(catalog, frame)->method);
    size_t size = strlen(method->holder);
    return strncmp(title, method->holder, size) == 0 && title[size] == '.' &&
           strcmp(title + size + 1, method->name) == 0;
}

static bool cut_call(struct cut *cut)
{
    const char *title = cut->values[CALL_METHOD].text;
    /* The probes may be inlined, so only now can their frames be told from the method's. */
    struct stack *stack = &cut->values[CALL_STACK].stack;
    uint32_t depth = stack->depth;
    while (depth && !is_frame_of(stack->frames[depth - 1], title))
        depth--;
    if (depth)
        stack->depth = depth;

    FOR_EACH_RULE (i, rules_matching(title) & cut->rules) {
        int64_t threshold_ns = rules.list[i].pattern.threshold_ns;
        if (threshold_ns < 0 ? cut->values[CALL_AMONG_SLOWEST].number
                             : cut->values[CALL_DURATION].number >= (uint64_t)threshold_ns)
            return true;
    }
    return false;
}

static bool cut_span(struct cut *cut)
{
    return rules_matching(cut->values[CALL_SPAN_METHOD].text) & cut->rules;
}

static bool cut_traced(struct cut *cut)
{
    const char *title = cut->values[TRACED_METHOD].text;
    FOR_EACH_RULE (i, cut->rules) {
        if (strcmp(rules.list[i].text, cut->values[TRACED_PATTERN].text) != 0)
            continue;
        for (uint32_t id = site_with_title(title); id; id = sites[id].next_with_title)
            if (rule_reaches(i, cut->asked->follow, &sites[id]))
                return true;
        if (*title)
            return false;
        struct rule_counts counts = rule_counts(i, cut->asked->follow);
        cut->values[TRACED_MATCHED_COUNT].number = counts.matched;
        cut->values[TRACED_FOLLOWED_COUNT].number = counts.followed;
        return true;
    }
    return false;
}

void trace_select(const struct options *asked, const struct event *event,
                  void (*add)(void *context, const struct event *event), void *context)
{
    const struct event_type *type = event->type;
    bool (*keeps)(struct cut *) = type == &event_types[EVENT_CALL]        ? cut_call
                                  : type == &event_types[EVENT_CALL_SPAN] ? cut_span
                                  : type == &event_types[EVENT_CALLS]     ? cut_calls
                                  : type == &event_types[EVENT_TRACED]    ? cut_traced
                                                                          : NULL;
    if (!keeps) {
        add(context, event);
        return;
    }
    struct cut cut;
    cut.asked = asked;
    memcpy(cut.values, event->values, type->field_count * sizeof *cut.values);
    sites_lock();
    cut.rules = rules_named(asked->trace);
    bool is_kept = cut.rules && keeps(&cut);
    sites_unlock();
    struct event copy = *event;
    copy.values = cut.values;
    if (is_kept)
        add(context, &copy);
}
