#include "sigsafe/postponed.h"

#include "sigsafe/capture.h"
#include "sigsafe/code_cache.h"
#include "sigsafe/virtual_thread.h"

#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* After the frames come the copy, this, and a word that holds the copy's length. */
struct sequel {
    struct native_halt halt;
    uint64_t callers; /* words after the marker; kernel frames may be put before the others */
};

enum {
    SEQUEL_WORDS = sizeof(struct sequel) / sizeof(uint64_t)
};

static uint64_t halted_frame(const struct native_halt *halt)
{
    return raw_frame(RAW_NATIVE, halt->frame.pc - !halt->interrupted);
}

/* The halt may belong to a guess that was given up. */
static bool is_marked(const struct native_halt *halt, struct raw_stack stack)
{
    return halt->marker_at && halt->marker_at < stack.count &&
           stack.words[halt->marker_at - 1] == halted_frame(halt) &&
           stack.words[halt->marker_at] == raw_frame(RAW_MARKER, RAW_NO_UNWIND_RULE);
}

struct raw_stack postponed_append(const struct walk *walk, struct raw_stack stack)
{
    const struct native_halt *halt = &walk->halt;
    if (!is_marked(halt, stack))
        return stack;
    /* A virtual thread's Java frames can be followed only while it is mounted. */
    struct sequel sequel = {*halt, stack.count - halt->marker_at - 1};
    if (!sequel.callers && virtual_entry(walk->thread))
        return stack;
    size_t size = POSTPONED_STACK_WORDS * sizeof(uint64_t), needed = halt->stop_sp - halt->frame.sp;
    if (!walk->stack.open_ended && walk->stack.high - halt->frame.sp < needed)
        needed = walk->stack.high - halt->frame.sp;
    /* The kernel copies what there is, since the stack's end may be unknown. */
    uint64_t *end = walk->words + stack.count;
    struct iovec local = {end, needed < size ? needed : size};
    struct iovec remote = {(void *)halt->frame.sp, local.iov_len};
    long copied = syscall(SYS_process_vm_readv, capture_own_tid(), &local, 1, &remote, 1, 0);
    if (copied <= 0)
        return stack;
    uint32_t count = (uint32_t)(copied / sizeof *end);
    memcpy(end + count, &sequel, sizeof sequel);
    end[count + SEQUEL_WORDS] = raw_frame(RAW_POSTPONED, count);
    return (struct raw_stack){stack.words, stack.count + count + SEQUEL_WORDS + 1};
}

/* With `has_callers`, the handler went on from an anchor, and only native frames are missing. */
static bool walk_copy(struct walk *walk, struct native_halt halt, bool has_callers)
{
    enum native_end end = walk_native(walk, &halt.frame, halt.interrupted, halt.stop_sp);
    if (end == NATIVE_END_JAVA && !has_callers)
        return walk_unanchored_code(walk, halt.frame);
    return end != NATIVE_END_STUCK;
}

struct raw_stack postponed_resume(struct raw_stack stack, uint64_t *words, uint32_t depth,
                                  uintptr_t *wanted)
{
    *wanted = 0;
    uint64_t copied = raw_payload(stack.words[stack.count - 1]);
    if (copied + SEQUEL_WORDS + 1 > stack.count)
        return (struct raw_stack){0};
    stack.count -= (uint32_t)copied + SEQUEL_WORDS + 1;
    if (stack.count > depth)
        return stack;
    const uint64_t *copy = stack.words + stack.count;
    struct sequel sequel;
    memcpy(&sequel, copy + copied, sizeof sequel);

    uintptr_t sp = sequel.halt.frame.sp;
    uint32_t callers = (uint32_t)sequel.callers;
    struct walk walk = {
        .stack = {.low = sp, .high = sp + copied * sizeof *copy, .shift = (uintptr_t)copy - sp},
        .words = words,
        .count = stack.count - callers - 2, /* without the halted frame and the marker */
        .depth = depth,
        .era = code_era(),
        .failure = RAW_NO_UNWIND_RULE};
    memcpy(words, stack.words, walk.count * sizeof *words);
    uint32_t count = walk_end(&walk, walk_copy(&walk, sequel.halt, callers)).count;
    if (walk.halt.marker_at)
        *wanted = raw_payload(halted_frame(&walk.halt));
    memcpy(words + count, copy - callers, callers * sizeof *words);
    return (struct raw_stack){words, count + callers};
}
