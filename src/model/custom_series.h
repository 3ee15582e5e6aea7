/* The application's own events as a series, so that whatever shows samples shows them too. */
#pragma once

#include "model/collector.h"

bool type_is_custom(const struct event_type *type);

/* For a custom type: has its texts and booleans become labels, if the selection names it. */
void custom_label_fields(struct layout *layout, const struct profile *profile,
                         const struct event_type *type);
void custom_series_describe(struct series *series, const struct event_type *type);
/* An event weighs its duration, or 1 for as long as none of the series has had any. */
void custom_series_add(struct series *series, struct profile *profile, const struct sample *sample);
