/* Reads Java objects without ever faulting. While the calling thread runs Java code, a collector
 * that moves objects only at safepoints cannot move them, so they are read in place. At any other
 * time the kernel copies them, and what comes back may be stale: check each object's class. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    HEAP_WINDOW_BYTES = 640
};

struct heap_layout {
    int pid;
    bool moves_only_at_safepoints, narrow_references, coloured_references;
    uintptr_t reference_base, klass_base;
    int reference_shift, klass_shift;
    /* An object's class is in this field of its header, from this bit on. */
    int klass_offset, klass_bytes, klass_bit;
    int array_length, array_bytes; /* where a byte[] has its length and its elements */
};

extern struct heap_layout heap_layout;

struct heap_view {
    bool in_place;
    bool failed; /* stays set, and makes every later read 0 */
    uintptr_t window_low, window_high;
    uint8_t window[HEAP_WINDOW_BYTES];
};

/* For objects that the JavaThread keeps reachable. */
void heap_view_open(struct heap_view *view, uintptr_t thread);
/* An aligned field of 1, 2, 4 or 8 bytes. */
uint64_t heap_read(struct heap_view *view, uintptr_t address, unsigned size);

/* The object that a field, or one of the JVM's handles, refers to; 0 for null. */
uintptr_t heap_follow(struct heap_view *view, uintptr_t field);
uintptr_t heap_follow_handle(uintptr_t handle);
bool heap_object_is(struct heap_view *view, uintptr_t object, uintptr_t klass);
