#include "model/layout.h"

#include "schema/event_types.h"

#include <string.h>

int typed_field(const struct event_type *type, const char *name, enum field_kind kind)
{
    int field = event_field(type, name);
    return field >= 0 && type->fields[field].kind == kind ? field : -1;
}

static bool is_amount(enum field_kind kind)
{
    return kind == FIELD_COUNT || kind == FIELD_DURATION || kind == FIELD_BYTES;
}

bool type_is_sample(const struct event_type *type)
{
    return type->flags & EVENT_SAMPLED && type->field_count > SAMPLE_WEIGHT &&
           type->fields[SAMPLE_STACK].kind == FIELD_STACK &&
           is_amount(type->fields[SAMPLE_WEIGHT].kind);
}

static void add_sum(struct layout *layout, struct series *series, const struct field_type *field,
                    int position)
{
    uint32_t sum = 0;
    while (sum < series->sum_count && strcmp(series->sum_fields[sum].name, field->name) != 0)
        sum++;
    if (sum == SERIES_MAX_SUMS)
        return;
    if (sum == series->sum_count)
        series->sum_fields[series->sum_count++] = *field;
    layout->sums[sum] = position;
}

struct layout layout_of(const struct event_type *type, struct series *series)
{
    struct layout layout = {.stack = -1,
                            .other_stack = -1,
                            .class_name = series ? typed_field(type, "class", FIELD_TEXT) : -1,
                            .age = typed_field(type, "age_ns", FIELD_DURATION),
                            .samples = typed_field(type, "samples", FIELD_COUNT)};
    layout.repeats = series && typed_field(type, "wall_ns", FIELD_DURATION) == SAMPLE_WEIGHT;
    for (size_t i = 0; i < SERIES_MAX_SUMS; i++)
        layout.sums[i] = -1;
    for (int i = 0; i < (int)type->field_count; i++) {
        const struct field_type *field = &type->fields[i];
        if (field->kind == FIELD_STACK && layout.other_stack < 0)
            *(layout.stack < 0 ? &layout.stack : &layout.other_stack) = i;
        if (!series || i <= SAMPLE_WEIGHT || i == layout.class_name || i == layout.samples)
            continue;
        if (field->kind == FIELD_TEXT)
            layout.labels[layout.label_count++] = i;
        else if (is_amount(field->kind))
            add_sum(&layout, series, field, i);
    }
    return layout;
}
