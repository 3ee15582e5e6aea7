/* Finds the caller of the topmost frame in generated code, which may be half built, half gone, or
 * not a frame at all. Each case tries its guesses, likeliest first, until one walks to the root. */
#include "sigsafe/walk_steps.h"

#include "sigsafe/code_cache.h"
#include "sigsafe/walk_virtual.h"
#include "sigsafe/x86_64/frame.h"
#include "sigsafe/x86_64/prologue.h"

#include <string.h>

enum {
    MAX_STUB_WORDS = 512, /* the largest stubs save every vector register */
    MAX_PUSHED_WORDS = 320,
    MAX_ARGUMENT_WORDS = 16
};

/* Where the interpreted frame at `fp` left its stack when it made a call; 0 if it is not in one. */
static uintptr_t last_sp_of(struct walk *walk, const struct registers *frame)
{
    uintptr_t last_sp = 0;
    frame_slot(&walk->stack, frame, SLOT_LAST_SP, &last_sp);
    /* From JDK 22 it is stored in words, relative to the frame. */
    return (intptr_t)last_sp < 0 ? frame->fp + last_sp * WORD_BYTES : last_sp;
}

/* Tries a word that may be a return address, or may be left over from a call long finished. */
static bool guess_return(struct walk *walk, struct registers caller)
{
    if (in_interpreter(caller.pc)) {
        /* rbp may still point at an interpreted frame far up, past the compiled ones. */
        uintptr_t last_sp = last_sp_of(walk, &caller);
        if (last_sp > caller.sp + (uintptr_t)MAX_ARGUMENT_WORDS * WORD_BYTES)
            return false;
    } else if (!follows_call(caller.pc) && caller.pc != virtual_layout.barrier) {
        uintptr_t blob = in_code_cache(caller.pc) ? code_find_blob(caller.pc) : 0;
        if (!blob || !blob_is_method(blob) ||
            caller.pc != blob_place(blob, jvm_layout.nmethod.deopt_handlers[0]))
            return false;
    }
    return walk_guess(walk, caller);
}

/* Tries the return address that ends a frame of `words`, with rbp both live and saved. */
static bool guess_frame_size(struct walk *walk, struct registers frame, int32_t words)
{
    struct registers caller = frame;
    if (!frame_leave_sized(&walk->stack, &caller, words) || !in_code_cache(caller.pc))
        return false;
    if (words > 1 && guess_return(walk, caller))
        return true;
    caller.fp = frame.fp;
    return guess_return(walk, caller);
}

static bool search_frame_size(struct walk *walk, struct registers frame, int32_t least,
                              int32_t most)
{
    for (int32_t words = least; words <= most; words++)
        if (guess_frame_size(walk, frame, words))
            return true;
    return false;
}

static bool leave_method(struct walk *walk, struct registers frame, uintptr_t blob)
{
    bool fp_is_saved;
    struct registers caller = frame;
    if (frame_leave_sized(&walk->stack, &caller,
                          prologue_frame_words(blob, frame.pc, &fp_is_saved))) {
        caller.fp = fp_is_saved ? caller.fp : frame.fp;
        if (walk_guess(walk, caller))
            return true;
    }
    /* Out-of-line code runs with no frame, and barriers and intrinsics push registers. */
    int32_t words = blob_frame_words(blob);
    return search_frame_size(walk, frame, 1, 2) ||
           search_frame_size(walk, frame, words, words + MAX_PUSHED_WORDS);
}

/* Adapters and the interpreter's entry and exit code move the return address around, while r13 or
 * rbx holds the caller's sp. */
static bool leave_shuffle(struct walk *walk, struct registers frame, const greg_t *saved)
{
    uintptr_t top = 0, r13 = saved[REG_R13], rbx = saved[REG_RBX], rax = saved[REG_RAX];
    stack_read(&walk->stack, frame.sp, &top);
    const struct registers guesses[] = {
        {top, r13, frame.fp}, {rax, r13, frame.fp},      {top, rbx, frame.fp},
        {r13, rbx, frame.fp}, {r13, frame.sp, frame.fp}, {rax, frame.sp, frame.fp},
    };
    for (size_t i = 0; i < sizeof guesses / sizeof *guesses; i++)
        if (guesses[i].sp >= frame.sp && guesses[i].sp < walk->stack.high &&
            guess_return(walk, guesses[i]))
            return true;
    return false;
}

/* Between `enter` and the last push of the frame's fixed part. */
static bool leave_unfinished(struct walk *walk, struct registers frame, const greg_t *saved)
{
    uintptr_t sender_sp = saved[REG_R13];
    frame_slot(&walk->stack, &frame, SLOT_SENDER_SP, &sender_sp);
    if (!frame_leave_by_pointer(&walk->stack, &frame))
        return false;
    if (!in_interpreter(frame.pc))
        frame.sp = sender_sp;
    return walk_guess(walk, frame);
}

static bool leave_interpreter(struct walk *walk, struct registers frame, const greg_t *saved)
{
    uintptr_t bcp;
    bool built = frame_slot(&walk->stack, &frame, jvm_layout.bcp_slot, &bcp);
    if (built && !last_sp_of(walk, &frame)) {
        walk_push(walk, raw_frame(RAW_LIVE_BCP, (uint16_t)saved[REG_R13]));
        if (walk_guess(walk, frame))
            return true;
        walk->count--;
    }
    /* Entering or leaving a method: rbp is not, or no longer, that method's frame. */
    walk_push(walk, raw_frame(RAW_STUB, frame.pc));
    if (!built && leave_unfinished(walk, frame, saved))
        return true;
    if (leave_shuffle(walk, frame, saved))
        return true;
    /* Just after `push rbp`. */
    struct registers pushed = {.sp = frame.sp + WORD_BYTES, .fp = frame.fp};
    return leave_shuffle(walk, pushed, saved) || search_frame_size(walk, frame, 1, 1) ||
           walk_guess(walk, frame);
}

static bool leave_stub(struct walk *walk, struct registers frame, uintptr_t blob)
{
    int32_t words = blob_frame_words(blob);
    struct registers caller = frame;
    if (words > 0 && frame_leave_sized(&walk->stack, &caller, words) && guess_return(walk, caller))
        return true;
    /* The call stub has no return address into Java, only a saved anchor. */
    if (jvm_layout.call_stub_return - frame.pc + 256 < 512 &&
        walk_guess(walk, (struct registers){jvm_layout.call_stub_return, frame.sp, frame.fp}))
        return true;
    return search_frame_size(walk, frame, 1, MAX_STUB_WORDS);
}

/* Their names are constants of the JVM's: "I2C/C2I adapters" and "MethodHandles adapters". */
static bool holds_adapters(uintptr_t blob)
{
    static const char ending[] = " adapters";
    const char *name = (const char *)word_at(blob, jvm_layout.blob.name);
    size_t size =
        (uintptr_t)name - jvm_layout.library_low < jvm_layout.library_size ? strlen(name) + 1 : 0;
    return size > sizeof ending && memcmp(name + size - sizeof ending, ending, sizeof ending) == 0;
}

bool walk_interrupted_code(struct walk *walk, const ucontext_t *context)
{
    const greg_t *saved = context->uc_mcontext.gregs;
    struct registers frame = registers_of(context);
    if (in_interpreter(frame.pc))
        return leave_interpreter(walk, frame, saved);
    uintptr_t blob = code_find_blob(frame.pc);
    if (!blob)
        return walk_fail(walk, RAW_UNKNOWN_CODE);
    if (blob_is_method(blob)) {
        walk_push(walk, walk_compiled_frame(RAW_LEAF, blob, frame.pc));
        return leave_method(walk, frame, blob);
    }
    walk_push(walk, raw_frame(RAW_STUB, frame.pc));
    if (in_thaw_stubs(frame.pc) && walk_frozen(walk, 0))
        return true;
    if (guess_frame_size(walk, frame, 1))
        return true;
    /* In any other stub, r13 may still hold where an interpreted method returned to long ago. */
    return holds_adapters(blob)
               ? leave_shuffle(walk, frame, saved) || leave_stub(walk, frame, blob)
               : leave_stub(walk, frame, blob) || leave_shuffle(walk, frame, saved);
}

bool walk_unanchored_code(struct walk *walk, struct registers frame)
{
    uintptr_t blob = code_find_blob(frame.pc);
    if (!blob)
        return walk_fail(walk, RAW_UNKNOWN_CODE);
    if (in_interpreter(frame.pc) && last_sp_of(walk, &frame) == 0 && walk_guess(walk, frame))
        return true;
    if (blob_is_method(blob)) {
        walk_push(walk, walk_compiled_frame(RAW_CALLER, blob, frame.pc));
        return leave_method(walk, frame, blob);
    }
    walk_push(walk, raw_frame(RAW_STUB, frame.pc - 1));
    if (in_thaw_stubs(frame.pc) && walk_frozen(walk, 0))
        return true;
    return leave_stub(walk, frame, blob) || (in_interpreter(frame.pc) && walk_guess(walk, frame));
}
