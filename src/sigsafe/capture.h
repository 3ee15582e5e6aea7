/* How any thread, in a signal handler or not, gets an event to the writer: capture_begin, perhaps
 * a walk into the capture's words, capture_emit, capture_end. Nothing here blocks, and the engine
 * frees nothing while a capture is open. */
#pragma once

#include "schema/event_types.h"
#include "sigsafe/ring.h"

#include <stdbool.h>

enum {
    /* Room for a deepest stack twice over: AsyncGetCallTrace's frames take two words. The end is
     * capture_emit's own. */
    CAPTURE_WORDS = 2 * STACK_MAX_DEPTH + 1024
};

/* Each CPU has a ring per lane, so that a storm of other events cannot crowd out CPU samples. */
enum lane {
    LANE_CPU,
    LANE_OTHER,
    LANE_COUNT
};

struct capture {
    _Alignas(64) _Atomic bool taken;
    uint32_t cpu;
    uint64_t *words; /* CAPTURE_WORDS of scratch */
    /* Sums that only the holder adds to. */
    _Atomic uint64_t handler_ns, handler_calls, signal_ns;
};

/* Whose event it is, and when. */
struct origin {
    int64_t time_ns; /* on the monotonic clock */
    uint32_t tid;    /* 0 for no thread */
    /* Unless they are set, capture_emit fills these in for the calling thread's own events. */
    uint64_t virtual_id;      /* of the virtual thread, or 0 */
    const char *virtual_name; /* modified UTF-8 */
    uint64_t waiting_id;      /* the Java id of a thread that waits, to give the event its labels */
};

/* In a ring, a record is followed by a word per field; a text's or a stack's word is its length,
 * and its bytes come next, padded to 8. The labels come before these, and a virtual thread's name
 * comes last. */
struct record {
    const struct event_type *type;
    struct origin origin;
    uint32_t gc_count; /* collections begun before the stack was taken */
    uint32_t label_bytes;
};

struct capture_state {
    _Atomic bool open;
    _Atomic bool has_labels; /* some thread has set one, at some time */
    _Atomic uint32_t depth;
    _Atomic uint32_t gc_count;
    _Atomic uint32_t writer_called; /* a futex */
    uint32_t cpu_count, capture_count;
    struct ring *rings; /* by cpu * LANE_COUNT + lane */
    struct capture *captures;
    /* By event id; the last counts the types that are not in the table. */
    _Atomic uint64_t lost[EVENT_ID_COUNT + 1];
};

extern struct capture_state capture_state;

/* NULL when the engine is stopped, or, counted as a loss of `type`, when all captures are taken. */
struct capture *capture_begin(const struct event_type *type);
void capture_end(struct capture *capture);

/* Stack fields hold a raw_stack, and texts may be modified UTF-8; both are copied. The type must
 * outlive the engine. False, and counted as lost, when the ring is full. */
bool capture_emit(struct capture *capture, const struct event_type *type, struct origin origin,
                  const union value *values);

/* The calling thread and the present moment. */
struct origin capture_origin(void);
uint32_t capture_own_tid(void);
void capture_count_lost(const struct event_type *type);
/* Has the writer drain now, not at its next round. */
void capture_call_writer(void);

static inline void capture_add(_Atomic uint64_t *sum, int64_t amount)
{
    atomic_store_explicit(sum, atomic_load_explicit(sum, memory_order_relaxed) + (uint64_t)amount,
                          memory_order_relaxed);
}
