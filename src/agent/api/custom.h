/* The events that the application defines through sampler.jar. Types last as long as the JVM. */
#pragma once

#include "agent/source/source.h"
#include "schema/custom.h"

extern const struct source custom_source;

/* The least duration that any recording wants of each type, by its index. Java reads these. */
extern _Atomic int64_t custom_thresholds_ns[CUSTOM_MAX_TYPES];

/* Keeps the class's static field `eventsOn` true while any recording wants custom events. */
void custom_inform(JNIEnv *env, jclass agent);
/* Copies the type, unless an equal one is known. Returns its index, or -1. */
int custom_define(const struct event_type *type, struct custom_wish usual, struct error *error);

/* Emits an event of the calling thread, which is in a JNI method. `words` holds the id of a
 * virtual thread or 0, its name, and the fields after the stack; a text is a byte offset from
 * `words`. */
void custom_commit(uint32_t index, int64_t start_ns, int64_t duration_ns, const uint64_t *words);
