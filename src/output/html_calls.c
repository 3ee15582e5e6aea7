#include "output/html_parts.h"
#include "schema/event_types.h"

static json_t *exceptions_of(const struct call_figures *figures)
{
    json_t *exceptions = json_array();
    for (size_t i = 0; i < figures->exceptions.count; i++) {
        const struct thrown *thrown = &figures->exceptions.items[i];
        page_append(exceptions, json_pack("[sf]", thrown->class_name, (double)thrown->count));
    }
    return exceptions;
}

static json_t *figures_of(const char *method, const struct call_figures *figures)
{
    return json_pack("{ss sf sf sf sf sf sf sf sf so}", "method", method, "calls",
                     (double)figures->calls, "threw", (double)figures->threw, "total_ns",
                     (double)figures->total_ns, "self_ns", (double)figures->self_ns, "p50_ns",
                     (double)calls_percentile_ns(figures, 0.5), "p99_ns",
                     (double)calls_percentile_ns(figures, 0.99), "p999_ns",
                     (double)calls_percentile_ns(figures, 0.999), "max_ns", (double)figures->max_ns,
                     "exceptions", exceptions_of(figures));
}

static json_t *nodes_of(const struct calls *calls)
{
    json_t *nodes = json_array();
    for (size_t id = 1; id < calls->nodes.count; id++) {
        const struct call_node *node = &calls->nodes.items[id];
        json_t *item = figures_of(calls->methods.items[node->method].name, &node->figures);
        page_set(item, "parent", json_integer(node->parent));
        page_append(nodes, item);
    }
    return nodes;
}

/* For each method, the least durations of the calls at or past some percentiles. */
static json_t *thresholds_of(const struct calls *calls)
{
    json_t *methods = json_array();
    for (size_t id = 1; id < calls->methods.count; id++) {
        const struct traced_method *method = &calls->methods.items[id];
        const struct call_figures *figures = &method->figures;
        if (figures->calls)
            page_append(methods,
                        json_pack("[s{sf sf sf sf}]", method->name, "p50",
                                  (double)calls_percentile_floor_ns(figures, 0.5), "p90",
                                  (double)calls_percentile_floor_ns(figures, 0.9), "p99",
                                  (double)calls_percentile_floor_ns(figures, 0.99), "p99.9",
                                  (double)calls_percentile_floor_ns(figures, 0.999)));
    }
    return methods;
}

/* The value of a field of the given kind, or NULL. */
static const union value *field_value(const struct event *event, const char *name,
                                      enum field_kind kind)
{
    int field = event_field(event->type, name);
    return field >= 0 && event->type->fields[field].kind == kind ? &event->values[field] : NULL;
}

static void write_kept_calls(struct page *page, const struct profile *profile, const char *name,
                             const uint32_t *stack_places)
{
    const struct event_log *log = profile_log(profile, name);
    for (size_t i = 0; log && i < log->kept.count; i++) {
        const struct event *event = &log->kept.items[i];
        const union value *duration = field_value(event, "duration_ns", FIELD_DURATION);
        const union value *method = field_value(event, "method", FIELD_TEXT);
        const union value *threw = field_value(event, "threw", FIELD_TEXT);
        const union value *stack = field_value(event, "stack", FIELD_STACK);
        if (!duration || !method)
            return;
        page_table_add(page, page_time(profile, event->time_ns), (int64_t)duration->number,
                       page_thread(page, profile->catalog, event->thread),
                       page_text(page, method->text), threw ? page_text(page, threw->text) : 0,
                       stack ? stack_places[stack->number] : 0);
    }
}

void html_write_calls(struct page *page, const struct profile *profile,
                      const uint32_t *stack_places)
{
    page_set(page->data, "call_nodes", nodes_of(&profile->calls));
    page_set(page->data, "call_thresholds", thresholds_of(&profile->calls));
    page_table_begin(page, NULL, "calls");
    write_kept_calls(page, profile, "call", stack_places);
    write_kept_calls(page, profile, "call_span", stack_places);
    page_table_end(page);
}
