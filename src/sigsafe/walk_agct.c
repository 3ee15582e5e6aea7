/* Java frames from AsyncGetCallTrace, which no header declares. */
#include "sigsafe/walk.h"

#include "sigsafe/jvm_layout.h"
#include "sigsafe/native_rules.h"
#include "sigsafe/postponed.h"
#include "sigsafe/walk_steps.h"
#include "sigsafe/walk_virtual.h"
#include "sigsafe/x86_64/frame.h"

enum {
    MAX_NATIVE_FRAMES = 256
};

struct agct_frame {
    int64_t bci : 32;
    uintptr_t method_id;
};

struct agct_trace {
    uintptr_t env;
    jint count;
    struct agct_frame *frames;
};

uint64_t walk_method_id_frame(uintptr_t method_id, int64_t bci)
{
    uint16_t position = bci < 0 ? RAW_NO_BCI : (uint16_t)bci;
    /* Up to JDK 25 an id points at a Method *, in a slot that is never freed. Following it now
     * lets the writer name the method without JVMTI, which may crash on an unloaded class. */
    if (jvm_layout.recognised)
        return raw_pointer_frame(RAW_METHOD, method_id ? word_at(method_id, 0) : 0, position);
    return method_id % 8 ? raw_frame(RAW_METHOD_KEY, method_id << 16 | position)
                         : raw_pointer_frame(RAW_METHOD_ID, method_id, position);
}

static enum raw_marker failure_of(jint code)
{
    switch (code) {
    case -2:
        return RAW_IN_GC;
    case -5:
        return RAW_UNKNOWN_CODE;
    case -9:
        return RAW_DEOPTIMISING;
    case 0:
    case -1:
    case -7:
    case -8:
        return RAW_THREAD_CHANGING;
    default:
        return RAW_BROKEN_FRAME;
    }
}

/* Without a layout, generated code is known only by lying outside every library, and the walk may
 * have gone on through it by frame pointers. True if there was any. */
static bool drop_from_generated_frames(struct walk *walk)
{
    uint32_t all = walk->count;
    walk->count = 0;
    while (walk->count < all && native_is_code(raw_payload(walk->words[walk->count])))
        walk->count++;
    return walk->count < all;
}

struct raw_stack walk_interrupted_agct(ucontext_t *context, uint64_t *words, uint32_t depth)
{
    struct registers frame = registers_of(context);
    struct walk walk = walk_begin(frame.sp, words, depth);
    if (!walk.thread) {
        bool whole = walk_native(&walk, &frame, true, UINTPTR_MAX) == NATIVE_END_ROOT;
        return postponed_append(&walk, walk_end(&walk, whole));
    }

    walk.depth = depth < MAX_NATIVE_FRAMES ? depth : MAX_NATIVE_FRAMES;
    enum native_end end = walk_native(&walk, &frame, true, UINTPTR_MAX);
    bool native_only = end == NATIVE_END_ROOT && walk.count <= walk.depth;
    if (!jvm_layout.recognised && drop_from_generated_frames(&walk))
        native_only = false;
    walk.depth = depth;
    if (walk.count > depth)
        return walk_end(&walk, false);

    /* The frames are packed into words in place: each word is written behind the next read. */
    struct agct_trace trace = {.env = walk.thread + jvm_layout.env_offset,
                               .frames = (struct agct_frame *)(words + walk.count)};
    void (*call_trace)(struct agct_trace *, jint, void *) = jvm_layout.async_get_call_trace;
    call_trace(&trace, (jint)(depth + 1 - walk.count), context);
    if (trace.count <= 0) {
        walk.failure = failure_of(trace.count);
        return walk_end(&walk, native_only);
    }
    for (jint i = 0; i < trace.count; i++)
        walk_push(&walk, walk_method_id_frame(trace.frames[i].method_id, trace.frames[i].bci));
    walk_trim_virtual(&walk, walk.count - (uint32_t)trace.count);
    return walk_end(&walk, true);
}
