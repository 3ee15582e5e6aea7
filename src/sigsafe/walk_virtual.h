/* A virtual thread's stack. Its root is Continuation.enterSpecial: the carrier's frames are left
 * out. After it resumes, only its top frames are on the carrier's stack. The oldest of them returns
 * to a barrier, and the others lie frozen in a list of chunks in the heap. */
#pragma once

#include "sigsafe/virtual_thread.h"
#include "sigsafe/walk_steps.h"

static inline bool in_thaw_stubs(uintptr_t pc)
{
    return pc - virtual_layout.stubs_low < virtual_layout.stubs_size;
}

/* Adds the frozen frames and the root, or else a marker. `sp` is what a return to the barrier
 * leaves, or 0 within the thaw stubs. False, with nothing added, if there is no barrier there. */
bool walk_frozen(struct walk *walk, uintptr_t sp);

/* Adds the root, if `sp` is that of a mounted virtual thread's Continuation.enterSpecial. */
bool walk_virtual_root(struct walk *walk, uintptr_t sp);

/* AsyncGetCallTrace skips frozen frames in silence, and goes on into the carrier. This cuts its
 * frames, which begin at `first`, at the root, and marks the gap. */
void walk_trim_virtual(struct walk *walk, uint32_t first);
