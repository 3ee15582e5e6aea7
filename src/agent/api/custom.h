/* The events that the application defines through sampler.jar. Types last as long as the JVM. */
#pragma once

#include "agent/source/source.h"
#include "schema/custom.h"

extern const struct source custom_source;

/* What the recordings together want of each type, by its index. Java reads these. */
extern struct custom_demand {
    _Atomic int64_t threshold_ns;
    _Atomic bool stack;
} custom_demands[CUSTOM_MAX_TYPES];

/* Keeps the class's static field `eventsOn` true while any recording wants custom events. */
void custom_inform(JNIEnv *env, jclass agent);
/* Copies the type, unless an equal one is known. Returns its index, or -1. */
int custom_define(const struct event_type *type, struct custom_wish usual, struct error *error);
/* NULL for an index that no type has. */
const struct event_type *custom_type_at(uint32_t index);
