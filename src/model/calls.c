#include "model/calls.h"

#include "model/memory.h"
#include "schema/event_types.h"

#include <string.h>
#include <sys/param.h>

static uint32_t text_id(struct calls *calls, const char *text)
{
    uint32_t id = intern_add(&calls->texts, text, strlen(text));
    must(id);
    return id;
}

static const char *lasting(struct calls *calls, const char *text)
{
    return intern_get(&calls->texts, text_id(calls, text));
}

static uint32_t method_named(struct calls *calls, const char *name)
{
    uint32_t text = text_id(calls, name);
    uint32_t id = map_get(&calls->method_by_text, text);
    if (!id) {
        id = (uint32_t)calls->methods.count;
        struct traced_method method = {intern_get(&calls->texts, text), .state = "", .detail = ""};
        must(array_push(&calls->methods, method) && map_put(&calls->method_by_text, text, id));
    }
    return id;
}

static uint32_t method_of_frame(struct calls *calls, uint32_t frame)
{
    uint32_t id = map_get(&calls->method_by_frame, frame);
    if (!id) {
        const struct method *method =
            catalog_method(calls->catalog, catalog_frame(calls->catalog, frame)->method);
        struct buffer name = {0};
        buffer_printf(&name, "%s%s%s", method->holder, *method->holder ? "." : "", method->name);
        id = method_named(calls, buffer_string(&name));
        must(!name.failed && map_put(&calls->method_by_frame, frame, id));
        buffer_free(&name);
    }
    return id;
}

static void link_first(struct calls *calls, uint32_t id)
{
    struct call_node *parent = &calls->nodes.items[calls->nodes.items[id].parent];
    calls->nodes.items[id].next_sibling = parent->first_child;
    parent->first_child = id;
}

static uint32_t child_of(struct calls *calls, uint32_t parent, uint32_t method)
{
    uint32_t id = map_get(&calls->children, map_pair(parent, method));
    if (!id) {
        id = (uint32_t)calls->nodes.count;
        struct call_node node = {parent, method, .depth = calls->nodes.items[parent].depth + 1};
        must(array_push(&calls->nodes, node) &&
             map_put(&calls->children, map_pair(parent, method), id));
        link_first(calls, id);
    }
    return id;
}

static void add_thrown(struct call_figures *figures, const char *class_name, uint64_t count)
{
    size_t at = 0;
    while (at < figures->exceptions.count && figures->exceptions.items[at].class_name != class_name)
        at++;
    if (at == figures->exceptions.count)
        must(array_push(&figures->exceptions, (struct thrown){class_name, 0}));
    struct thrown *list = figures->exceptions.items;
    struct thrown grown = {class_name, list[at].count + count};
    for (; at > 0 && list[at - 1].count < grown.count; at--)
        list[at] = list[at - 1];
    list[at] = grown;
    figures->threw += count;
}

static void add_figures(struct calls *calls, struct call_figures *figures,
                        const union value *values, bool with_total)
{
    figures->calls += values[CALLS_COUNT].number;
    figures->total_ns += with_total ? values[CALLS_TOTAL].number : 0;
    figures->self_ns += values[CALLS_SELF].number;
    if (figures->max_ns < values[CALLS_MAX].number)
        figures->max_ns = values[CALLS_MAX].number;
    must(histogram_add_text(&figures->durations, values[CALLS_HISTOGRAM].text));
    if (*values[CALLS_THREW].text)
        add_thrown(figures, lasting(calls, values[CALLS_THREW].text), values[CALLS_COUNT].number);
}

static void add_calls(struct calls *calls, const union value *values)
{
    struct stack path = values[CALLS_PATH].stack;
    if (!path.depth || path.depth > CALLS_MAX_DEPTH)
        return;
    uint32_t leaf = method_of_frame(calls, path.frames[path.depth - 1]);
    uint32_t node = 0;
    bool recursive = false;
    for (uint32_t i = 0; i < path.depth; i++) {
        uint32_t method = method_of_frame(calls, path.frames[i]);
        recursive |= method == leaf && i + 1 < path.depth;
        node = child_of(calls, node, method);
    }
    add_figures(calls, &calls->nodes.items[node].figures, values, true);
    add_figures(calls, &calls->methods.items[leaf].figures, values, !recursive);
    calls->methods.items[leaf].summed_ns += values[CALLS_TOTAL].number;
}

static void add_traced(struct calls *calls, const union value *values)
{
    uint32_t text = text_id(calls, values[TRACED_PATTERN].text);
    if (!map_get(&calls->pattern_by_text, text)) {
        struct traced_pattern added = {intern_get(&calls->texts, text), .suggestion = ""};
        must(array_push(&calls->patterns, added) &&
             map_put(&calls->pattern_by_text, text, (uint32_t)calls->patterns.count));
    }
    struct traced_pattern *pattern =
        &calls->patterns.items[map_get(&calls->pattern_by_text, text) - 1];
    const char *detail = lasting(calls, values[TRACED_DETAIL].text);
    if (!*values[TRACED_METHOD].text) {
        pattern->suggestion = detail;
        pattern->matched = MAX(pattern->matched, (uint32_t)values[TRACED_MATCHED_COUNT].number);
        pattern->followed = MAX(pattern->followed, (uint32_t)values[TRACED_FOLLOWED_COUNT].number);
        return;
    }
    uint32_t id = method_named(calls, values[TRACED_METHOD].text);
    struct traced_method *method = &calls->methods.items[id];
    /* What limits one overload's figures is not undone by news of another. */
    if (*detail || !*method->detail) {
        method->state = lasting(calls, values[TRACED_STATE].text);
        method->detail = detail;
    }
}

/* Puts the event's values in the order in which we know them. False for any other event. */
static bool read_as(enum event_id id, const struct event *event, union value *values)
{
    const struct event_type *known = &event_types[id];
    if (strcmp(event->type->name, known->name) != 0)
        return false;
    for (uint32_t i = 0; i < known->field_count; i++) {
        int at = event_field(event->type, known->fields[i].name);
        if (at < 0 || event->type->fields[at].kind != known->fields[i].kind)
            return false;
        values[i] = event->values[at];
    }
    return true;
}

void calls_add(struct calls *calls, const struct event *event)
{
    if (event->type->flags & EVENT_SAMPLED)
        return;
    union value values[EVENT_MAX_FIELDS] = {0};
    bool counts = read_as(EVENT_CALLS, event, values);
    if (!counts && !read_as(EVENT_TRACED, event, values))
        return;
    array_extend(&calls->methods, 1);
    array_extend(&calls->nodes, 1);
    (counts ? add_calls : add_traced)(calls, values);
}

static int shorter_first(const void *left, const void *right, void *context)
{
    const struct calls *calls = context;
    const struct call_node *first = &calls->nodes.items[*(const uint32_t *)left];
    const struct call_node *second = &calls->nodes.items[*(const uint32_t *)right];
    if (first->figures.total_ns != second->figures.total_ns)
        return first->figures.total_ns < second->figures.total_ns ? -1 : 1;
    return strcmp(calls->methods.items[second->method].name,
                  calls->methods.items[first->method].name);
}

void calls_sort(struct calls *calls)
{
    if (calls->nodes.count < 2)
        return;
    uint32_t *order = allocate(calls->nodes.count, sizeof *order);
    for (uint32_t id = 0; id < calls->nodes.count; id++) {
        order[id] = id;
        calls->nodes.items[id].first_child = 0;
    }
    qsort_r(order + 1, calls->nodes.count - 1, sizeof *order, shorter_first, calls);
    for (size_t i = 1; i < calls->nodes.count; i++)
        link_first(calls, order[i]);
    free(order);
}

static void free_figures(struct call_figures *figures)
{
    histogram_free(&figures->durations);
    array_free(&figures->exceptions);
}

void calls_clear(struct calls *calls)
{
    for (size_t i = 0; i < calls->methods.count; i++) {
        free_figures(&calls->methods.items[i].figures);
        calls->methods.items[i].figures = (struct call_figures){0};
        calls->methods.items[i].summed_ns = 0;
    }
    for (size_t i = 0; i < calls->nodes.count; i++)
        free_figures(&calls->nodes.items[i].figures);
    if (calls->nodes.count) {
        calls->nodes.count = 1;
        calls->nodes.items[0] = (struct call_node){0};
    }
    map_free(&calls->children);
}

void calls_free(struct calls *calls)
{
    calls_clear(calls);
    array_free(&calls->methods);
    array_free(&calls->nodes);
    array_free(&calls->patterns);
    intern_free(&calls->texts);
    map_free(&calls->method_by_text);
    map_free(&calls->method_by_frame);
    map_free(&calls->pattern_by_text);
    *calls = (struct calls){.catalog = calls->catalog};
}

const struct traced_method *calls_method(struct calls *calls, const char *name)
{
    uint32_t id = map_get(&calls->method_by_text, text_id(calls, name));
    return id ? &calls->methods.items[id] : NULL;
}

uint64_t calls_percentile_ns(const struct call_figures *figures, double share)
{
    uint64_t middle_ns = histogram_middle_ns(histogram_bucket_at(&figures->durations, share));
    return middle_ns < figures->max_ns ? middle_ns : figures->max_ns;
}

uint64_t calls_percentile_floor_ns(const struct call_figures *figures, double share)
{
    return histogram_lowest_ns(histogram_bucket_at(&figures->durations, share));
}

void calls_describe_miss(const struct traced_pattern *pattern, const char *when, struct buffer *out)
{
    buffer_printf(out, "trace=%s matched no method%s", pattern->text, when);
    if (*pattern->suggestion)
        buffer_printf(out, "; did you mean %s?", pattern->suggestion);
}
