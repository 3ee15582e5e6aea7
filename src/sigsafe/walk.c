#include "sigsafe/walk.h"

#include "sigsafe/code_cache.h"
#include "sigsafe/native_rules.h"
#include "sigsafe/postponed.h"
#include "sigsafe/walk_steps.h"
#include "sigsafe/x86_64/frame.h"

enum {
    /* A wrong guess fails within a frame or two. One that got further has met a real obstacle. */
    CREDIBLE_FRAMES = 4,
    PREFETCHED_STACK_BYTES = 4096
};

static struct stack_view whole_stack(uintptr_t thread)
{
    uintptr_t base = word_at(thread, jvm_layout.thread.stack_base);
    return (struct stack_view){.low = base - word_at(thread, jvm_layout.thread.stack_size),
                               .high = base};
}

struct walk walk_begin(uintptr_t sp, uint64_t *words, uint32_t depth)
{
    /* On a thread with a signal stack, not even the red zone is known to be mapped. */
    uintptr_t low = sp - RED_ZONE_BYTES;
    struct walk walk = {.stack = {.low = low, .high = low, .open_ended = true},
                        .thread = own_java_thread(),
                        .words = words,
                        .depth = depth,
                        .era = code_era(),
                        .failure = RAW_NO_UNWIND_RULE};
    uintptr_t thread = (uintptr_t)pthread_getspecific(jvm_layout.thread_key);
    if (thread && jvm_layout.recognised) {
        /* Native code may be running on a stack of its own. */
        struct stack_view stack = whole_stack(thread);
        if (sp >= stack.low && sp < stack.high)
            walk.stack = (struct stack_view){.low = low, .high = stack.high};
    }
    return walk;
}

struct raw_stack walk_end(struct walk *walk, bool whole)
{
    if (walk->count > walk->depth) {
        walk->count = walk->depth;
        walk_push(walk, raw_frame(RAW_MARKER, RAW_TRUNCATED));
    } else if (!whole) {
        walk_push(walk, raw_frame(RAW_MARKER, walk->failure));
    }
    return (struct raw_stack){walk->words, walk->count};
}

/* While it rebuilds a compiled frame as interpreted ones, the JVM leaves them unfilled. */
static bool has_skeleton_frames(struct walk *walk, struct registers stub)
{
    uintptr_t blob =
        word_at(walk->thread, jvm_layout.thread.deoptimising) ? code_find_blob(stub.pc) : 0;
    return blob && frame_leave_sized(&walk->stack, &stub, blob_frame_words(blob)) &&
           in_interpreter(stub.pc);
}

static bool walk_anchored(struct walk *walk, struct registers anchor)
{
    if (has_skeleton_frames(walk, anchor))
        return walk_fail(walk, RAW_DEOPTIMISING);
    return walk_guess(walk, anchor);
}

/* The JVM's own code calls a few frameless stubs, as to flush the instruction cache. */
static bool leave_native_stub(struct walk *walk, struct registers *frame, bool anchored)
{
    struct registers caller = {.sp = frame->sp + WORD_BYTES, .fp = frame->fp};
    if ((walk->thread && !anchored) || !in_code_cache(frame->pc) ||
        !frame_return_address(&walk->stack, caller.sp, &caller.pc) || !native_is_code(caller.pc))
        return false;
    uintptr_t blob = code_find_blob(frame->pc);
    if (!blob || blob_frame_words(blob) > 0 || in_interpreter(frame->pc))
        return false;
    walk_push(walk, raw_frame(RAW_STUB, frame->pc));
    *frame = caller;
    return true;
}

/* Each frame's size leads to the next frame, so the table's cache misses would come one after
 * another. Fetching for all that looks like a return address lets them overlap. */
static void prefetch_call_sites(const struct walk *walk, uintptr_t sp)
{
    uintptr_t low = jvm_layout.code_low, size = jvm_layout.code_size;
    if (!walk->thread || walk->stack.open_ended || sp < walk->stack.low || sp % WORD_BYTES)
        return;
    uintptr_t end = walk->stack.high - sp < PREFETCHED_STACK_BYTES ? walk->stack.high
                                                                   : sp + PREFETCHED_STACK_BYTES;
    /* With frames aligned to 16 bytes, a return address is in every other word. */
    for (uintptr_t at = sp | WORD_BYTES; at < end; at += 2 * (uintptr_t)WORD_BYTES) {
        uintptr_t word = *(const uintptr_t *)at;
        __builtin_prefetch(call_site_for(word - low < size ? word : low));
    }
}

static bool walk_any(struct walk *walk, const ucontext_t *context)
{
    struct registers frame = registers_of(context), anchor = {0};
    bool on_own_stack = !walk->stack.open_ended; /* before a failed probe closes the view */
    bool anchored =
        walk->thread && walk_read_anchor(walk, walk->thread + jvm_layout.thread.anchor, &anchor);
    prefetch_call_sites(walk, anchored && anchor.sp < walk->stack.high ? anchor.sp : frame.sp);
    bool interrupted = !leave_native_stub(walk, &frame, anchored);
    if (in_code_cache(frame.pc))
        return walk_interrupted_code(walk, context) || (anchored && walk_anchored(walk, anchor));

    enum native_end end =
        walk_native(walk, &frame, interrupted, anchored && on_own_stack ? anchor.sp : UINTPTR_MAX);
    if (anchored) {
        if (end == NATIVE_END_STUCK) /* native frames are missing here */
            walk_push(walk, raw_frame(RAW_MARKER, RAW_NO_UNWIND_RULE));
        if (!on_own_stack) {
            walk->stack = whole_stack(walk->thread);
            walk->stack.low = anchor.sp - WORD_BYTES;
            walk_read_anchor(walk, walk->thread + jvm_layout.thread.anchor, &anchor);
        }
        if (walk_anchored(walk, anchor))
            return true;
        if (walk->failure == RAW_DEOPTIMISING)
            return false;
    }
    if (end == NATIVE_END_JAVA && in_code_cache(frame.pc))
        return walk_unanchored_code(walk, frame);
    return end == NATIVE_END_ROOT && !anchored;
}

struct raw_stack walk_interrupted(const ucontext_t *context, uint64_t *words, uint32_t depth)
{
    struct walk walk = walk_begin(registers_of(context).sp, words, depth);
    bool whole = walk_any(&walk, context);
    if (!whole && walk.best_count >= CREDIBLE_FRAMES)
        whole = walk_callers(&walk, walk.best_guess);
    return postponed_append(&walk, walk_end(&walk, whole));
}

struct raw_stack walk_from_anchor(uintptr_t java_thread, uint64_t *words, uint32_t depth)
{
    struct walk walk = {.stack = whole_stack(java_thread),
                        .thread = java_thread,
                        .words = words,
                        .depth = depth,
                        .era = code_era()};
    /* The far end of a stack is guard pages. */
    uintptr_t sp = word_at(java_thread + jvm_layout.thread.anchor, jvm_layout.anchor.sp);
    struct registers anchor;
    if (sp < walk.stack.low + WORD_BYTES)
        return walk_end(&walk, true);
    walk.stack.low = sp - WORD_BYTES;
    if (!walk_read_anchor(&walk, java_thread + jvm_layout.thread.anchor, &anchor))
        return walk_end(&walk, true);
    if (has_skeleton_frames(&walk, anchor))
        return walk_end(&walk, walk_fail(&walk, RAW_DEOPTIMISING));
    return walk_end(&walk, walk_callers(&walk, anchor));
}
