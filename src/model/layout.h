/* Where the fields that the model cares for stand in one type of event. A recording describes its
 * own types, so a field counts only when both its name and its kind are right. */
#pragma once

#include "model/series.h"

/* Positions are -1 when there is no such field. */
struct layout {
    int stack;       /* the first */
    int other_stack; /* the second */
    int class_name, samples, age;
    bool repeats; /* one event may stand for a run of equal samples, a period apart */
    int labels[EVENT_MAX_FIELDS]; /* a sample's other texts; a custom event's booleans too */
    uint32_t label_count;
    int sums[SERIES_MAX_SUMS]; /* those of the series' sum_fields */
};

/* The position, or -1. */
int typed_field(const struct event_type *type, const char *name, enum field_kind kind);
bool type_is_sample(const struct event_type *type);
/* `series` is NULL for events that are not samples; otherwise it learns of new sum_fields. */
struct layout layout_of(const struct event_type *type, struct series *series);
