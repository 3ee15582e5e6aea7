/* Emitting an event with the calling thread's Java stack, from a JVMTI callback or a JNI method. */
#pragma once

#include "sigsafe/capture.h"

#include <jvmti.h>

/* The Java frames, in `words` of an open capture, without the `skip` topmost. Frames inlined into
 * one another count as one. */
struct raw_stack emit_own_stack(uint64_t *words, uint32_t skip);
/* The same from JVMTI, for any thread; NULL is the caller. */
struct raw_stack emit_stack_by_jvmti(jthread thread, uint64_t *words, uint32_t skip);

/* Emits an event whose first stack field is set to emit_own_stack(). */
bool emit_with_stack(const struct event_type *type, struct origin origin, union value *values,
                     uint32_t skip);
/* Emits the values as they are. */
bool emit_values(const struct event_type *type, struct origin origin, const union value *values);
