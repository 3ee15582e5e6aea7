/* The labels that threads have set. A thread with labels owns a slot, and copies their text into
 * it, so memory does not depend on how many values there are. Slots hang in buckets by their
 * owner's id, and are reused but never unlinked or freed, so anybody may read them at any time. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* sampler.LabelSlot writes to slots too, and repeats these numbers and the layout. */
enum {
    LABEL_BUCKETS = 8192,
    LABEL_TEXT_BYTES = 480,
    LABEL_VALUE_BYTES = 200,
    LABELS_COPY_BYTES = 2 * LABEL_TEXT_BYTES
};

/* With a kernel's thread id, the owner of labels that were set from C. */
#define LABEL_NATIVE_OWNER (UINT64_C(1) << 63)

struct label_slot {
    _Atomic uint64_t owner;      /* a Java thread's id; changes only while nothing is used */
    _Atomic uint32_t used;       /* set after the text that it covers */
    _Atomic uint32_t is_taken;   /* by a native owner */
    char text[LABEL_TEXT_BYTES]; /* key, NUL, value, NUL, and so on: the outermost first */
    struct label_slot *next;
};

extern _Atomic(struct label_slot *) label_buckets[LABEL_BUCKETS];

/* Says which platform thread of Java's the calling thread is. */
void labels_bind(uint64_t java_id);
uint64_t labels_own_java_id(void);

/* Copies the text of a thread's labels, and returns its size. Either id may be 0. If the thread is
 * not the caller and changes its labels meanwhile, the text may be torn. */
uint32_t labels_copy(uint64_t java_id, uint32_t tid, char text[LABELS_COPY_BYTES]);
