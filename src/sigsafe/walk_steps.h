/* The walker's inside: stepping from frame to frame (walk_steps.c), and the guesses needed where
 * a frame may be half built (the CPU's own folder). */
#pragma once

#include "schema/event.h"
#include "sigsafe/raw_frame.h"
#include "sigsafe/stack_view.h"

#include <ucontext.h>

/* Where walk_native first lacked a rule that can be built. */
struct native_halt {
    struct registers frame;
    uintptr_t stop_sp;
    uint32_t marker_at; /* the number of words up to and including that frame's; 0 for no halt */
    uint32_t interrupted;
};

struct walk {
    struct stack_view stack;
    uintptr_t thread; /* the JavaThread, or 0 */
    uint64_t *words;
    uint32_t count, depth;
    uint16_t era;            /* code_era() */
    enum raw_marker failure; /* why the last step failed */

    /* The longest failed guess, to fall back on. */
    struct registers best_guess;
    uint32_t best_count;

    struct native_halt halt;
};

/* Begins a walk of the calling thread, whose frames lie above `sp`. */
struct walk walk_begin(uintptr_t sp, uint64_t *words, uint32_t depth);
/* Cuts the stack at its depth, and marks it if it is cut or not whole. */
struct raw_stack walk_end(struct walk *walk, bool whole);

static inline void walk_push(struct walk *walk, uint64_t word)
{
    walk->words[walk->count++] = word;
}

static inline bool walk_fail(struct walk *walk, enum raw_marker why)
{
    walk->failure = why;
    return false;
}

/* The raw frame for a position in a compiled method. */
uint64_t walk_compiled_frame(enum raw_tag tag, uintptr_t blob, uintptr_t pc);

/* The Java frame that an anchor records. False if it records none. */
bool walk_read_anchor(struct walk *walk, uintptr_t anchor, struct registers *frame);

/* Adds native frames until `frame` is in generated code or has reached `stop_sp`. */
enum native_end {
    NATIVE_END_ROOT,
    NATIVE_END_JAVA,
    NATIVE_END_STUCK
};
enum native_end walk_native(struct walk *walk, struct registers *frame, bool interrupted,
                            uintptr_t stop_sp);

/* Adds `frame`, which is complete and making a call, and all its callers. True when that reaches
 * the root or the depth. */
bool walk_callers(struct walk *walk, struct registers frame);

/* The same, but a failure leaves no frames behind. Reaching the root is what proves a guess. */
bool walk_guess(struct walk *walk, struct registers frame);

/* These two add the frame, which is in generated code, and its callers. The first is for an
 * interrupted frame, the second for one that has called native code without setting an anchor. */
bool walk_interrupted_code(struct walk *walk, const ucontext_t *context);
bool walk_unanchored_code(struct walk *walk, struct registers frame);
