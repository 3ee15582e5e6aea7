/* A frame as a walker takes it: one word, made without following any pointer that could dangle.
 * The writer thread turns each distinct word into names once. */
#pragma once

#include <stdint.h>

enum raw_tag {
    RAW_NATIVE,      /* an address inside the instruction that is running or calling */
    RAW_KERNEL,      /* the low bits of a kernel address */
    RAW_MARKER,      /* enum raw_marker */
    RAW_STUB,        /* an address in generated code that belongs to no method */
    RAW_CALLER,      /* compile id, and a return address as an offset into the code cache */
    RAW_LEAF,        /* the same for an interrupted instruction */
    RAW_INTERPRETED, /* Method *, and the low 16 bits of the bytecode pointer */
    RAW_LIVE_BCP,    /* those bits from the register, for the interpreted frame that follows */
    RAW_METHOD,      /* Method * and bytecode index */
    RAW_METHOD_ID,   /* a jmethodID that is a pointer, and bytecode index */
    RAW_METHOD_KEY,  /* a jmethodID that is a counter, and bytecode index */
    RAW_POSTPONED,   /* no frame, but the end of what postponed.h appends */
};

enum raw_marker {
    RAW_TRUNCATED,
    RAW_UNSAMPLED,
    RAW_NO_UNWIND_RULE,
    RAW_BROKEN_FRAME,
    RAW_UNKNOWN_CODE,
    RAW_IN_GC,
    RAW_DEOPTIMISING,
    RAW_THREAD_CHANGING,
    RAW_FROZEN_FRAMES,
    RAW_PROFILER,
    RAW_MARKER_COUNT
};

enum {
    RAW_TAG_SHIFT = 60,
    RAW_NO_BCI = 0xffff, /* a method's bytecode is shorter than this */
    RAW_COMPILE_ID_MASK = (1 << 28) - 1
};

static inline uint64_t raw_frame(enum raw_tag tag, uint64_t payload)
{
    return (uint64_t)tag << RAW_TAG_SHIFT | (payload & ((UINT64_C(1) << RAW_TAG_SHIFT) - 1));
}

/* For a pointer that is aligned to 8 bytes and below 2^47. */
static inline uint64_t raw_pointer_frame(enum raw_tag tag, uintptr_t pointer, uint16_t position)
{
    return raw_frame(tag, pointer >> 3 << 16 | position);
}

static inline enum raw_tag raw_tag_of(uint64_t word)
{
    return (enum raw_tag)(word >> RAW_TAG_SHIFT);
}

static inline uint64_t raw_payload(uint64_t word)
{
    return word & ((UINT64_C(1) << RAW_TAG_SHIFT) - 1);
}

static inline uintptr_t raw_pointer(uint64_t word)
{
    return raw_payload(word) >> 16 << 3;
}
