/* Counts the events that are not samples, and keeps a bounded choice of them. */
#pragma once

#include "model/profile.h"

/* The index in profile.logs for events of this type; equal types share one. */
size_t event_log_for(struct profile *profile, const struct event_type *type);
void event_log_add(struct event_log *log, struct profile *profile, const struct event *event);
void event_log_clear(struct event_log *log);
