#include "model/custom_series.h"

#include "schema/custom.h"

enum {
    MOST_MOMENTS = 1 << 18
};

bool type_is_custom(const struct event_type *type)
{
    return type->flags & EVENT_CUSTOM && type->field_count >= CUSTOM_FIRST_FIELD &&
           type->fields[CUSTOM_DURATION].kind == FIELD_DURATION &&
           type->fields[CUSTOM_STACK].kind == FIELD_STACK;
}

/* A field may differ in every event, so only those who ask for the event pay for its values. */
void custom_label_fields(struct layout *layout, const struct profile *profile,
                         const struct event_type *type)
{
    const struct selection *selection = profile->selection;
    if (!selection->events.count || !selection_has_event(selection, type->name) ||
        (profile->needs.no_stacks && !selection->labels.count))
        return;
    for (int i = CUSTOM_FIRST_FIELD; i < (int)type->field_count; i++)
        if (type->fields[i].kind == FIELD_TEXT || type->fields[i].kind == FIELD_BOOLEAN)
            layout->labels[layout->label_count++] = i;
}

void custom_series_describe(struct series *series, const struct event_type *type)
{
    series->is_custom = true;
    if (*type->label)
        series->label = type->label;
    if (series->timeline.limit > MOST_MOMENTS)
        series->timeline.limit = MOST_MOMENTS;
}

static void weigh_by_duration(struct series *series)
{
    series->unit = FIELD_DURATION;
    series->weight = 0;
    for (size_t i = 0; i < series->cells.count; i++) {
        series->cells.items[i].weight = 0;
        series->cells.items[i].weight_squares = 0;
    }
    for (size_t i = 0; i < series->timeline.moments.count; i++)
        series->timeline.moments.items[i].weight = 0;
}

void custom_series_add(struct series *series, struct profile *profile, const struct sample *sample)
{
    static const struct layout layout = {.stack = SAMPLE_STACK,
                                         .other_stack = -1,
                                         .class_name = -1,
                                         .samples = -1,
                                         .age = -1,
                                         .sums = {-1, -1}};
    uint64_t duration_ns = sample->event->values[CUSTOM_DURATION].number;
    if (duration_ns && series->unit == FIELD_COUNT)
        weigh_by_duration(series);
    struct event event = *sample->event;
    event.values = (union value[]){
        [SAMPLE_STACK] = event.values[CUSTOM_STACK],
        [SAMPLE_WEIGHT] = {.number = series->unit == FIELD_COUNT ? 1 : duration_ns}};
    series_add(series, profile, &(struct sample){&event, &layout, .labels = sample->labels});
}
