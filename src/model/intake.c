/* Takes events from a reader, and sends the selected ones where they belong. */
#include "model/intake.h"

#include "model/collector.h"
#include "model/custom_series.h"
#include "model/event_log.h"
#include "schema/event_types.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_RUN_STEPS = 4096
};

#define LATEST_TIME_NS (INT64_MAX / 2) /* in the year 2116 */

static void note_event(struct profile *profile, const char *name)
{
    texts_add_once(&profile->intake->event_names, profile_text(profile, name));
}

struct series *intake_series(struct profile *profile, const char *name)
{
    note_event(profile, name);
    struct series *series = profile_series(profile, name);
    if (series || !selection_has_event(profile->selection, name))
        return series;
    series = series_new(profile_text(profile, name), profile->needs.moments);
    must(array_push(&profile->series, series));
    if (strcmp(name, "cpu") == 0) {
        for (size_t i = profile->series.count - 1; i > 0; i--)
            profile->series.items[i] = profile->series.items[i - 1];
        profile->series.items[0] = series;
    }
    return series;
}

static void route_samples(struct profile *profile, struct route *route)
{
    const struct event_type *type = route->type;
    struct series *series = intake_series(profile, type->name);
    if (!series)
        return;
    enum field_kind unit = type->fields[SAMPLE_WEIGHT].kind;
    if (series->weight && series->unit != unit)
        profile->intake->mixed_event = series->name;
    series->unit = unit;
    if (*type->label)
        series->label = type->label;
    route->series = series;
}

static void route_custom(struct profile *profile, struct route *route)
{
    custom_label_fields(&route->layout, profile, route->type);
    if (profile->needs.no_stacks || profile->needs.no_custom_series)
        return;
    route->custom_series = intake_series(profile, route->type->name);
    if (route->custom_series)
        custom_series_describe(route->custom_series, route->type);
}

static bool is_span(const struct event_type *type)
{
    return strcmp(type->name, event_types[EVENT_CALL_SPAN].name) == 0;
}

static bool is_tracing(const struct event_type *type)
{
    return is_span(type) || strcmp(type->name, event_types[EVENT_CALLS].name) == 0;
}

/* Spans only repeat what `calls` counts, so they are logged for those who want single calls. */
static bool keeps_spans(const struct profile *profile, const struct event_type *type)
{
    return is_span(type) && profile->needs.kept_events;
}

static const struct route *route_of(struct profile *profile, const struct event_type *type)
{
    struct intake *intake = profile->intake;
    uint32_t id = map_get(&intake->route_ids, (uintptr_t)type);
    if (id)
        return &intake->routes.items[id - 1];
    struct route route = {type, .selected = selection_has_event(profile->selection, type->name)};
    route.tracing = is_tracing(type);
    route.is_census = strcmp(type->name, event_types[EVENT_CENSUS].name) == 0;
    route.is_live = route.selected && strcmp(type->name, event_types[EVENT_LIVE].name) == 0;
    description_route(&route);
    note_event(profile, type->name);
    if (type_is_sample(type))
        route_samples(profile, &route);
    else if (!route.describe && (!route.tracing || keeps_spans(profile, type)))
        route.log = event_log_for(profile, type) + 1;
    route.layout = layout_of(type, route.series);
    if (route.log && type_is_custom(type))
        route_custom(profile, &route);
    must(array_push(&intake->routes, route));
    must(map_put(&intake->route_ids, (uintptr_t)type, (uint32_t)intake->routes.count));
    return &intake->routes.items[intake->routes.count - 1];
}

/* The set with more labels; those that it has already win. */
static uint32_t extend_labels(struct profile *profile, uint32_t set, const struct label *more,
                              size_t more_count)
{
    struct intake *intake = profile->intake;
    size_t count;
    const struct label *labels = catalog_labels(profile->catalog, set, &count);
    intake->labels.count = 0;
    for (size_t i = 0; i < count; i++)
        must(array_push(&intake->labels, labels[i]));
    for (size_t i = 0; i < more_count; i++)
        if (*more[i].value && !label_value(profile->catalog, set, more[i].key))
            must(array_push(&intake->labels, more[i]));
    if (intake->labels.count == count)
        return set;
    set = catalog_add_labels(profile->catalog, intake->labels.items, intake->labels.count);
    must(set);
    return set;
}

static uint32_t with_process(struct profile *profile, uint32_t set)
{
    struct intake *intake = profile->intake;
    if (!profile->process)
        return set;
    uint64_t key = map_pair(profile->process, set);
    uint32_t extended = map_get(&intake->process_labels, key);
    if (extended)
        return extended;
    const struct process *process = &profile->processes.items[profile->process - 1];
    char pid[24] = "";
    if (process->pid)
        snprintf(pid, sizeof pid, "%" PRIu64, process->pid);
    extended =
        extend_labels(profile, set, (struct label[]){{"host", process->host}, {"pid", pid}}, 2);
    if (extended)
        must(map_put(&intake->process_labels, key, extended));
    return extended;
}

static uint32_t with_fields(struct profile *profile, uint32_t set, const struct layout *layout,
                            const struct event *event)
{
    if (!layout->label_count)
        return set;
    struct label fields[EVENT_MAX_FIELDS];
    for (uint32_t i = 0; i < layout->label_count; i++) {
        struct field_type field = event->type->fields[layout->labels[i]];
        union value value = event->values[layout->labels[i]];
        const char *truth = value.number ? "true" : "false";
        fields[i] = (struct label){field.name, field.kind == FIELD_TEXT ? value.text : truth};
    }
    return extend_labels(profile, set, fields, layout->label_count);
}

/* Events of the whole JVM, such as a collection, have neither thread nor stack to be chosen by. */
static bool is_selected(struct profile *profile, const struct sample *sample, bool has_thread)
{
    struct filter *filter = &profile->intake->filter;
    const struct event *event = sample->event;
    if (has_thread &&
        (!filter_thread(filter, event->thread) || !filter_labels(filter, sample->labels)))
        return false;
    return sample->layout->stack < 0 ||
           filter_stack(filter, event->values[sample->layout->stack].stack, sample->leaf);
}

static void take_selected(struct profile *profile, const struct route *route,
                          const struct event *event)
{
    struct event labelled = *event;
    labelled.labels = with_process(profile, event->labels);
    struct sample sample = {event, &route->layout,
                            .labels = with_fields(profile, labelled.labels, &route->layout, event)};
    if (route->layout.class_name >= 0 && *event->values[route->layout.class_name].text)
        sample.leaf =
            functions_add_class(&profile->functions, event->values[route->layout.class_name].text);
    if (!is_selected(profile, &sample, route->series || event->thread))
        return;
    if (route->custom_series)
        custom_series_add(route->custom_series, profile, &sample);
    if (route->series)
        series_add(route->series, profile, &sample);
    else if (route->log)
        event_log_add(&profile->logs.items[route->log - 1], profile, &labelled);
    else if (profile->needs.calls)
        calls_add(&profile->calls, event);
    if (profile->tap && (route->selected || profile->needs.single_calls))
        profile->tap(profile->tap_context, profile->intake->merging ? &labelled : event);
}

static bool is_in_time(struct profile *profile, const struct route *route,
                       const struct event *event)
{
    const struct filter *filter = &profile->intake->filter;
    return filter_time(filter, event->time_ns) &&
           (!profile->selection->slow_calls || (!route->series && !event->thread) ||
            slow_calls_cover(&filter->slow_calls, profile->catalog, profile->process, event));
}

/* Takes the part of a run of samples that lies in the selected time. */
static void take_run(struct profile *profile, const struct route *route, const struct event *event)
{
    uint64_t weight = event->values[SAMPLE_WEIGHT].number;
    uint64_t count = (weight + route->series->period / 2) / route->series->period;
    count = count < 1 ? 1 : count > MOST_RUN_STEPS ? MOST_RUN_STEPS : count;
    struct event part = *event;
    uint64_t inside = 0;
    for (uint64_t i = count; i-- > 0;) {
        struct event step = *event;
        if (!__builtin_add_overflow(event->time_ns, weight / count * i, &step.time_ns) &&
            is_in_time(profile, route, &step)) {
            part.time_ns = step.time_ns;
            inside++;
        }
    }
    if (!inside)
        return;
    union value values[EVENT_MAX_FIELDS];
    memcpy(values, event->values, event->type->field_count * sizeof *values);
    if (inside < count)
        values[SAMPLE_WEIGHT].number = weight / count * inside;
    part.values = values;
    take_selected(profile, route, &part);
}

static bool selects_by_time(const struct selection *selection)
{
    return selection->from.anchor || selection->to.anchor || selection->slow_calls;
}

/* So that no difference of two times overflows, whatever an input claims. */
static int64_t plausible_time(int64_t time_ns)
{
    if (time_ns < 0)
        return 0;
    return time_ns < LATEST_TIME_NS ? time_ns : LATEST_TIME_NS;
}

static void take_event(void *context, const struct event *given)
{
    const struct event *event = &(struct event){given->type, plausible_time(given->time_ns),
                                                given->thread, given->labels, given->values};
    struct profile *profile = context;
    struct filter *filter = &profile->intake->filter;
    if (!filter->has_range)
        filter_set_range(filter, event->time_ns, event->time_ns);
    const struct route *route = route_of(profile, event->type);
    if (route->is_census)
        census_begin(profile, event, filter_time(filter, event->time_ns));
    if (route->is_live && census_hold(profile, event))
        return;
    if (route->describe) {
        if (route->describe(profile, event) && profile->tap)
            profile->tap(profile->tap_context, event);
    } else if (route->layout.repeats && route->series->period &&
               selects_by_time(profile->selection)) {
        take_run(profile, route, event);
    } else if ((route->series || route->log || route->tracing) &&
               is_in_time(profile, route, event)) {
        take_selected(profile, route, event);
    }
}

static void take_block(void *context, int64_t from_ns, int64_t to_ns)
{
    struct profile *profile = context;
    struct intake *intake = profile->intake;
    from_ns = plausible_time(from_ns);
    to_ns = plausible_time(to_ns);
    if (!intake->filter.has_range)
        filter_set_range(&intake->filter, from_ns, to_ns);
    from_ns = from_ns > intake->filter.from_ns ? from_ns : intake->filter.from_ns;
    to_ns = to_ns < intake->filter.to_ns ? to_ns : intake->filter.to_ns;
    if (from_ns > to_ns)
        return;
    if (!intake->spans.count || from_ns < profile->start_ns)
        profile->start_ns = from_ns;
    if (to_ns > profile->end_ns)
        profile->end_ns = to_ns;
    if (__builtin_add_overflow(profile->recorded_ns, to_ns - from_ns, &profile->recorded_ns))
        profile->recorded_ns = INT64_MAX;
    if (intake->spans.count && intake->spans.items[intake->spans.count - 1].to_ns == from_ns)
        intake->spans.items[intake->spans.count - 1].to_ns = to_ns;
    else
        must(array_push(&intake->spans, (struct time_span){from_ns, to_ns}));
}

struct reader_listener profile_listener(struct profile *profile)
{
    return (struct reader_listener){.event = take_event, .block = take_block, .context = profile};
}

void intake_free(struct intake *intake)
{
    filter_free(&intake->filter);
    array_free(&intake->routes);
    map_free(&intake->route_ids);
    texts_free(&intake->event_names);
    map_free(&intake->process_labels);
    array_free(&intake->labels);
    array_free(&intake->spans);
    censuses_free(&intake->censuses);
    free(intake);
}
