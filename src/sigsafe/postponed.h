/* A walk that meets a page whose unwind rules are not built yet cannot wait for them. It leaves a
 * marker, and appends a copy of the stack from there on. The writer builds the rules and walks the
 * copy. */
#pragma once

#include "sigsafe/walk_steps.h"

enum {
    POSTPONED_STACK_WORDS = 16384
};

/* For the handler, on what walk_end has returned for the calling thread. */
struct raw_stack postponed_append(const struct walk *walk, struct raw_stack stack);

static inline bool is_postponed(struct raw_stack stack)
{
    return stack.count && raw_tag_of(stack.words[stack.count - 1]) == RAW_POSTPONED;
}

/* The whole stack, as far as the rules at hand allow, in `words`: twice `depth`, and 16 more.
 * `wanted` is the address whose rule it still lacks, or 0. */
struct raw_stack postponed_resume(struct raw_stack stack, uint64_t *words, uint32_t depth,
                                  uintptr_t *wanted);
