/* Reads the instructions around an interrupted pc, since the JVM records nothing about how much
 * of a compiled frame exists in its prologue and epilogues. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The words from sp up to and including the return address, at `pc` in the compiled method.
 * `fp_is_saved` says whether the caller's rbp is in the frame, and no longer in the register. */
int32_t prologue_frame_words(uintptr_t blob, uintptr_t pc, bool *fp_is_saved);

/* True when `pc` is in the code cache, right after a call instruction. */
bool follows_call(uintptr_t pc);
