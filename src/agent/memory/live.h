/* Follows sampled objects through weak references, and now and then lists those that have survived
 * a collection: a census event, then a live event for each. A census replaces the one before. */
#pragma once

#include "agent/source/source.h"
#include "sigsafe/capture.h"

extern const struct source live_source;

/* On an attached thread, without the engine's lock. 0 switches it off. */
void live_switch(int64_t period_bytes);
/* On the allocating thread. `values` are those of its alloc event, with room for a live one's. */
void live_offer(JNIEnv *env, jobject object, struct capture *capture, struct origin origin,
                union value *values);
