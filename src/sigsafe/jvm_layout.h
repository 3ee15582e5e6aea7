/* Where this JVM keeps what a walk needs. Filled in once, before the first walk (agent/jvm/). */
#pragma once

#include <jni.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    ABSENT = -1, /* the offset of a field that this JVM lacks */
    MAX_CODE_HEAPS = 8
};

/* A place in or near a code blob: a pointer field, or else the blob itself, plus an int field. */
struct blob_place {
    int pointer, offset;
};

struct code_heap {
    uintptr_t low;
    const volatile uintptr_t *high; /* committed up to here; it only grows */
    const uint8_t *segment_map;
    const volatile uintptr_t *segment_map_high;
    int segment_shift;
};

struct jvm_layout {
    /* Known on every JVM. */
    pthread_key_t thread_key; /* holds each thread's Thread * */
    uintptr_t java_thread_vtable;
    intptr_t env_offset; /* from a JavaThread to its JNIEnv */
    void *async_get_call_trace;
    uintptr_t library_low, library_size; /* covers the code and constants of libjvm */

    /* The rest holds only when the layout was recognised and passed its self-test. */
    bool recognised;
    uintptr_t code_low, code_size;
    struct code_heap heaps[MAX_CODE_HEAPS];
    int heap_count;
    uintptr_t interpreter_low, interpreter_size, call_stub_return;
    int bcp_slot; /* in an interpreted frame, in words from the frame pointer */
    int call_wrapper_slot, call_wrapper_anchor;
    struct {
        int anchor, state, stack_base, stack_size, deoptimising, os_thread, os_thread_id;
    } thread;
    struct {
        int sp, pc, fp;
    } anchor;
    struct {
        int size, used;
    } heap_block;
    struct {
        int name, size, header_size, frame_words, frame_complete;
        int kind, upcall_kind, upcall_frame_data;
        struct blob_place code;
    } blob;
    struct {
        int header_size, compile_id, level, method, original_pc;
        struct blob_place deopt_handlers[2], pcs, pcs_end, scopes, metadata;
    } nmethod;
};

extern struct jvm_layout jvm_layout;

/* Plain reads of the JVM's memory, for addresses that are known to stay mapped. */
static inline uintptr_t word_at(uintptr_t base, int offset)
{
    return *(const volatile uintptr_t *)(base + offset);
}

static inline int32_t int_at(uintptr_t base, int offset)
{
    return *(const volatile int32_t *)(base + offset);
}

/* Also the low half of an int, so it serves fields that some JDKs have narrowed. */
static inline int16_t short_at(uintptr_t base, int offset)
{
    return *(const volatile int16_t *)(base + offset);
}

static inline uint8_t byte_at(uintptr_t base, int offset)
{
    return *(const volatile uint8_t *)(base + offset);
}

static inline bool in_code_cache(uintptr_t pc)
{
    return pc - jvm_layout.code_low < jvm_layout.code_size;
}

static inline bool in_interpreter(uintptr_t pc)
{
    return pc - jvm_layout.interpreter_low < jvm_layout.interpreter_size;
}

/* The calling thread's JavaThread, or 0 for GC, compiler and foreign threads. */
static inline uintptr_t own_java_thread(void)
{
    uintptr_t thread = (uintptr_t)pthread_getspecific(jvm_layout.thread_key);
    return thread && word_at(thread, 0) == jvm_layout.java_thread_vtable ? thread : 0;
}
