#include "sigsafe/walk_steps.h"

#include "sigsafe/code_cache.h"
#include "sigsafe/native_rules.h"
#include "sigsafe/native_unwind.h"
#include "sigsafe/walk_virtual.h"
#include "sigsafe/x86_64/frame.h"

uint64_t walk_compiled_frame(enum raw_tag tag, uintptr_t blob, uintptr_t pc)
{
    uint64_t id = blob_compile_id(blob);
    return raw_frame(tag, id << 32 | (uint32_t)(pc - jvm_layout.code_low));
}

bool walk_read_anchor(struct walk *walk, uintptr_t anchor, struct registers *frame)
{
    *frame = (struct registers){.sp = word_at(anchor, jvm_layout.anchor.sp),
                                .pc = word_at(anchor, jvm_layout.anchor.pc),
                                .fp = word_at(anchor, jvm_layout.anchor.fp)};
    if (frame->sp && !frame->pc)
        frame_return_address(&walk->stack, frame->sp, &frame->pc);
    return frame->sp != 0;
}

/* HotSpot is always built with frame pointers, so a frame of its own that is making a call needs
 * no rule, and no search for one. */
static bool leave_jvm_frame(struct walk *walk, struct registers *frame)
{
    struct registers caller = *frame;
    if (frame->pc - jvm_layout.library_low >= jvm_layout.library_size ||
        !frame_leave_by_pointer(&walk->stack, &caller))
        return false;
    *frame = caller;
    return true;
}

enum native_end walk_native(struct walk *walk, struct registers *frame, bool interrupted,
                            uintptr_t stop_sp)
{
    for (; walk->count <= walk->depth; interrupted = false) {
        if (in_code_cache(frame->pc) || (frame->sp >= stop_sp && !interrupted))
            return NATIVE_END_JAVA;
        walk_push(walk, raw_frame(RAW_NATIVE, frame->pc - !interrupted));
        if (!interrupted && leave_jvm_frame(walk, frame))
            continue;
        enum native_step step = native_step(frame, interrupted, &walk->stack);
        if (step == NATIVE_PENDING && !walk->halt.marker_at)
            walk->halt = (struct native_halt){*frame, stop_sp, walk->count, interrupted};
        if (step != NATIVE_STEPPED)
            return step == NATIVE_ROOT ? NATIVE_END_ROOT : NATIVE_END_STUCK;
    }
    return NATIVE_END_ROOT;
}

static bool step_interpreted(struct walk *walk, struct registers *frame)
{
    uintptr_t method, bcp;
    if (!frame_leave_interpreted(&walk->stack, frame, &method, &bcp))
        return walk_fail(walk, RAW_BROKEN_FRAME);
    walk_push(walk, raw_pointer_frame(RAW_INTERPRETED, method, (uint16_t)bcp));
    return true;
}

/* Crosses the native frames between a call into Java and the Java frame that `anchor`, on the
 * stack, saved. Leaves a zero sp at the thread's outermost call. */
static bool step_to_saved_anchor(struct walk *walk, struct registers *frame, uintptr_t anchor)
{
    uintptr_t unused;
    struct registers older;
    if (anchor < frame->sp || !stack_read(&walk->stack, anchor + 2 * WORD_BYTES, &unused))
        return walk_fail(walk, RAW_BROKEN_FRAME);
    if (walk_read_anchor(walk, anchor + walk->stack.shift, &older)) {
        if (older.sp <= anchor)
            return walk_fail(walk, RAW_BROKEN_FRAME);
        if (frame_leave_by_pointer(&walk->stack, frame) &&
            walk_native(walk, frame, false, older.sp) == NATIVE_END_STUCK)
            walk_push(walk, raw_frame(RAW_MARKER, RAW_NO_UNWIND_RULE));
    }
    *frame = older;
    return true;
}

static bool step_entry(struct walk *walk, struct registers *frame)
{
    uintptr_t wrapper;
    if (!frame_slot(&walk->stack, frame, jvm_layout.call_wrapper_slot, &wrapper) ||
        wrapper <= frame->fp)
        return walk_fail(walk, RAW_BROKEN_FRAME);
    return step_to_saved_anchor(walk, frame, wrapper + jvm_layout.call_wrapper_anchor);
}

static bool step_sized(struct walk *walk, struct registers *frame, int32_t frame_words)
{
    return frame_leave_sized(&walk->stack, frame, frame_words) || walk_fail(walk, RAW_BROKEN_FRAME);
}

static bool reach_root(struct registers *frame)
{
    frame->sp = 0;
    return true;
}

static bool step_compiled(struct walk *walk, struct registers *frame, uintptr_t blob)
{
    uintptr_t pc = frame->pc, method = word_at(blob, jvm_layout.nmethod.method);
    /* This one is never remembered as a call site, so it always comes this way. */
    if (method == virtual_layout.enter_special) {
        if (walk_virtual_root(walk, frame->sp))
            return reach_root(frame);
    } else if (blob_deoptimises_at(blob, pc)) {
        uintptr_t slot = frame->sp + int_at(blob, jvm_layout.nmethod.original_pc);
        if (!stack_read(&walk->stack, slot, &pc) || code_find_blob(pc) != blob)
            return walk_fail(walk, RAW_BROKEN_FRAME);
    } else {
        code_remember_call_site(pc, blob, walk_compiled_frame(RAW_CALLER, blob, pc), walk->era);
    }
    walk_push(walk, walk_compiled_frame(RAW_CALLER, blob, pc));
    return step_sized(walk, frame, blob_frame_words(blob));
}

static bool step_stub(struct walk *walk, struct registers *frame, uintptr_t blob)
{
    if (jvm_layout.blob.upcall_frame_data != ABSENT &&
        byte_at(blob, jvm_layout.blob.kind) == jvm_layout.blob.upcall_kind) {
        uintptr_t anchor = frame->sp + int_at(blob, jvm_layout.blob.upcall_frame_data);

        return step_to_saved_anchor(walk, frame, anchor);
    }
    walk_push(walk, raw_frame(RAW_STUB, frame->pc - 1));
    if (blob_frame_words(blob) > 0)
        return step_sized(walk, frame, blob_frame_words(blob));
    if (!frame_leave_by_pointer(&walk->stack, frame))
        return walk_fail(walk, RAW_BROKEN_FRAME);
    /* Before JDK 25 an upcall's stub does not say where its anchor is. */
    if (!in_code_cache(frame->pc) && native_is_code(frame->pc) &&
        walk_native(walk, frame, false, UINTPTR_MAX) == NATIVE_END_ROOT)
        frame->sp = 0;
    return true;
}

static bool step(struct walk *walk, struct registers *frame)
{
    if (in_interpreter(frame->pc))
        return step_interpreted(walk, frame);
    if (!in_code_cache(frame->pc))
        return walk_fail(walk, RAW_UNKNOWN_CODE);
    if (frame->pc == jvm_layout.call_stub_return)
        return step_entry(walk, frame);
    if (frame->pc == virtual_layout.barrier)
        return walk_frozen(walk, frame->sp) && reach_root(frame);
    uintptr_t blob = code_find_blob(frame->pc);
    if (!blob)
        return walk_fail(walk, RAW_UNKNOWN_CODE);
    return blob_is_method(blob) ? step_compiled(walk, frame, blob) : step_stub(walk, frame, blob);
}

/* Nearly every frame of a warm JVM takes this path, which keeps its state in registers. */
static struct registers step_known_calls(struct walk *walk, struct registers frame)
{
    struct stack_view stack = walk->stack;
    stack.open_ended = false;
    uint64_t *word = walk->words + walk->count, *last = walk->words + walk->depth;
    uint16_t era = walk->era;
    for (int32_t frame_words; word < last && in_code_cache(frame.pc); word++) {
        struct registers caller = frame;
        if (!code_recall_call_site(frame.pc, era, word, &frame_words) ||
            !frame_leave_sized(&stack, &caller, frame_words))
            break;
        frame = caller;
    }
    walk->count = (uint32_t)(word - walk->words);
    return frame;
}

bool walk_callers(struct walk *walk, struct registers frame)
{
    while (frame.sp && walk->count <= walk->depth) {
        frame = step_known_calls(walk, frame);
        if (!step(walk, &frame))
            return false;
    }
    return true;
}

bool walk_guess(struct walk *walk, struct registers frame)
{
    uint32_t start = walk->count;
    if (frame.sp && walk_callers(walk, frame))
        return true;
    if (walk->count - start > walk->best_count) {
        walk->best_count = walk->count - start;
        walk->best_guess = frame;
    }
    walk->count = start;
    return false;
}
