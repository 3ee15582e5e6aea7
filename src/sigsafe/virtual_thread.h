/* The virtual thread that is mounted on a JavaThread, read from the JVM's own structures: no event
 * is needed when one mounts or unmounts. The JavaThread must not end during a call. */
#pragma once

#include "sigsafe/jvm_layout.h"

enum {
    VIRTUAL_NAME_CHARS = 1024, /* a longer name is cut */
    VIRTUAL_NAME_BYTES = 3 * VIRTUAL_NAME_CHARS + 1,
    /* In a ContinuationEntry, which lies at the sp of Continuation.enterSpecial's frame. */
    ENTRY_CONTINUATION = 16,
    ENTRY_IS_VIRTUAL = 32,
    ENTRY_BYTES = 64,
    STALE_CARRIERS = 61
};

struct virtual_layout {
    _Atomic bool known;   /* set last, once the application has made a virtual thread */
    _Atomic bool repairs; /* the writer would like to hear of stale references now */
    int entry, mounted;   /* in a JavaThread: its ContinuationEntry, and the handle of its Thread */
    /* The code that thaws frames. The oldest thawed frame returns to its barrier. */
    uintptr_t stubs_low, stubs_size, barrier;
    uintptr_t enter_special, enter, do_yield; /* Continuation's methods */
    struct {
        uintptr_t klass;
        int id, name;
        /* Under ZGC, the way from a Continuation to its task and on to its thread; or else 0. */
        int task, of_task;
    } thread;
    struct {
        uintptr_t klass, value_klass; /* the second is 0 if it is unknown */
        int value, coder;
    } string;
    struct {
        uintptr_t klass; /* 0 if chunks are not as we know them */
        int tail;        /* in a Continuation */
        int parent, size, sp, bottom, stack;
    } chunk;
};

extern struct virtual_layout virtual_layout;

/* ZGC leaves a reference to a moved object stale until Java or JNI code loads it. These are the
 * kernel ids of threads that have met one, or 0; the writer loads their references for them. */
extern _Atomic uint32_t virtual_stale_carriers[STALE_CARRIERS];
void virtual_note_stale(void);

/* The ContinuationEntry of the mounted virtual thread, or 0. */
uintptr_t virtual_entry(uintptr_t thread);
/* Its id, with its name in modified UTF-8; 0 if none is mounted, or a collection is moving it. */
uint64_t virtual_identify(uintptr_t thread, char name[VIRTUAL_NAME_BYTES]);
