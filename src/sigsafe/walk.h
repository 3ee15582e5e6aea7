/* Takes a thread's stack as raw frames, leaf first. A walk reads only the thread's own stack, its
 * JavaThread and the code cache, so it cannot fault whatever it finds there. A stack that is cut,
 * or cannot be followed to its root, ends in a marker. */
#pragma once

#include "schema/event.h"

#include <stdbool.h>
#include <ucontext.h>

/* A walk writes up to 8 words more than its depth. */

/* The calling thread, as a signal interrupted it: native and Java frames. It may append what
 * postponed.h describes, and needs room for that too. */
struct raw_stack walk_interrupted(const ucontext_t *context, uint64_t *words, uint32_t depth);

/* The same with Java frames from AsyncGetCallTrace, for which it needs 2 * depth + 512 words. */
struct raw_stack walk_interrupted_agct(ucontext_t *context, uint64_t *words, uint32_t depth);

/* The frames of a JavaThread that is outside Java code, from its last Java frame on; empty if it
 * has none. The thread must not end during the call. If it is not the caller and it returns to
 * Java meanwhile, the result is garbage, though harmless. Needs a recognised layout. */
struct raw_stack walk_from_anchor(uintptr_t java_thread, uint64_t *words, uint32_t depth);

/* The raw frame for a jmethodID and a bytecode index, which is negative if there is none. */
uint64_t walk_method_id_frame(uintptr_t method_id, int64_t bci);
