/* The agent with its walker under examination. CHECKED_MODE in the environment picks how:
 *   compare   walks each signal both ways, and prints at exit how often the stacks agreed
 *   faults    spoils registers before a walk, and the frames after it
 *   stale     walks intrinsics again with left-over return addresses in r13, and prints the same
 *   unknown   hides the JVM's layout
 *   slow      takes 5 ms over each walk, and 100 ms over a starting thread's clock */
#include "agent/cpu/timers.h"
#include "agent/resolve/resolve.h"
#include "base/random.h"
#include "base/time.h"
#include "sigsafe/capture.h"
#include "sigsafe/code_cache.h"
#include "sigsafe/jvm_layout.h"
#include "sigsafe/postponed.h"
#include "sigsafe/raw_frame.h"
#include "sigsafe/walk.h"
#include "sigsafe/x86_64/prologue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SEPARATOR UINT64_MAX

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
__typeof__(walk_interrupted) __real_walk_interrupted, __wrap_walk_interrupted;
__typeof__(resolve_stack) __real_resolve_stack, __wrap_resolve_stack;
bool __real_layout_learn_structures(void), __wrap_layout_learn_structures(void);
void __real_method_ids_enable(JNIEnv *env, bool enabled);
void __wrap_method_ids_enable(JNIEnv *env, bool enabled);
__typeof__(timers_new_clock) __real_timers_new_clock, __wrap_timers_new_clock;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static bool compares, injects_faults, plants_addresses, hides_layout, dawdles;
static unsigned compared, agreed, agreed_exactly, skipping;

__attribute__((constructor)) static void read_mode(void)
{
    const char *mode = getenv("CHECKED_MODE");
    compares = mode && strcmp(mode, "compare") == 0;
    injects_faults = mode && strcmp(mode, "faults") == 0;
    plants_addresses = mode && strcmp(mode, "stale") == 0;
    hides_layout = mode && strcmp(mode, "unknown") == 0;
    dawdles = mode && strcmp(mode, "slow") == 0;
}

__attribute__((destructor)) static void print_tally(void)
{
    if (compares || plants_addresses)
        fprintf(stderr, "compared %u agreed %u exactly %u skipping %u\n", compared, agreed,
                agreed_exactly, skipping);
}

bool __wrap_layout_learn_structures(void)
{
    return !hides_layout && __real_layout_learn_structures();
}

void __wrap_method_ids_enable(JNIEnv *env, bool enabled)
{
    __real_method_ids_enable(env, enabled || compares);
}

struct thread_clock *__wrap_timers_new_clock(uint32_t tid)
{
    if (dawdles && tid == capture_own_tid())
        usleep(100000);
    return __real_timers_new_clock(tid);
}

static greg_t spoil(uint64_t *seed, greg_t value, greg_t sp)
{
    switch (random_below(seed, 6)) {
    case 0:
        return (greg_t)random_next(seed);
    case 1:
        return (greg_t)jvm_layout.code_low + (greg_t)random_below(seed, jvm_layout.code_size);
    case 2:
        return sp + 8 * (greg_t)random_below(seed, 400) - 800;
    case 3:
        return value ^ (greg_t)(UINT64_C(1) << random_below(seed, 24));
    default:
        return value;
    }
}

static struct raw_stack walk_spoilt(const ucontext_t *context, uint64_t *words, uint32_t depth)
{
    static const int others[] = {REG_RBP, REG_RAX, REG_RBX, REG_R13};
    uint64_t seed = (uint64_t)now_ns();
    struct raw_stack stack = {0};
    for (int round = 0; round < 4; round++) {
        ucontext_t spoilt = {.uc_mcontext = context->uc_mcontext};
        greg_t *saved = spoilt.uc_mcontext.gregs, sp = saved[REG_RSP];
        for (size_t i = 0; i < sizeof others / sizeof *others; i++)
            saved[others[i]] = spoil(&seed, saved[others[i]], sp);
        /* The kernel vouches for two things: that sp is in a stack, and that pc was running. */
        saved[REG_RSP] += 8 * (greg_t)random_below(&seed, 12);
        uintptr_t pc = (uintptr_t)spoil(&seed, saved[REG_RIP], sp);
        if (in_code_cache(pc))
            saved[REG_RIP] = (greg_t)pc;
        stack = __real_walk_interrupted(&spoilt, words, depth);
    }
    if (stack.count && !is_postponed(stack))
        words[random_below(&seed, stack.count)] ^= UINT64_C(1) << random_below(&seed, 64);
    return stack;
}

static void walk_with_stale_registers(const ucontext_t *context, uint64_t *words, uint32_t depth)
{
    uintptr_t pc = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
    uintptr_t blob = in_code_cache(pc) ? code_find_blob(pc) : 0;
    if (!blob || !strstr((const char *)word_at(blob, jvm_layout.blob.name), "StubRoutines"))
        return;
    uint32_t count = __real_walk_interrupted(context, words, depth).count;
    const greg_t *stack = (const greg_t *)context->uc_mcontext.gregs[REG_RSP];
    for (const greg_t *at = stack; at < stack + 64; at++) {
        if (!follows_call((uintptr_t)*at))
            continue;
        ucontext_t stale = {.uc_mcontext = context->uc_mcontext};
        stale.uc_mcontext.gregs[REG_R13] = *at;
        stale.uc_mcontext.gregs[REG_RBX] = (greg_t)(at + 1);
        compared++;
        agreed += __real_walk_interrupted(&stale, words, depth).count == count;
    }
}

struct raw_stack __wrap_walk_interrupted(const ucontext_t *context, uint64_t *words, uint32_t depth)
{
    if (plants_addresses)
        walk_with_stale_registers(context, words, depth);
    if (injects_faults)
        return walk_spoilt(context, words, depth);
    for (int64_t end_ns = dawdles ? now_ns() + 5 * MILLISECOND : 0; now_ns() < end_ns;)
        continue;
    struct raw_stack own = __real_walk_interrupted(context, words, depth);
    if (compares && own_java_thread() && !is_postponed(own)) {
        words[own.count++] = SEPARATOR;
        own.count += walk_interrupted_agct((ucontext_t *)context, words + own.count, depth).count;
    }
    return own;
}

/* The stack's Java frames; none if it has a marker anywhere. */
static uint32_t java_frames(struct catalog *catalog, struct stack stack, struct frame *frames)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < stack.depth; i++) {
        struct frame frame = *catalog_frame(catalog, stack.frames[i]);
        if (frame.kind == FRAME_MARKER)
            return 0;
        /* AsyncGetCallTrace says 0 where there is no index. */
        if (*catalog_method(catalog, frame.method)->holder)
            frames[count++] =
                (struct frame){.method = frame.method, .bci = frame.bci < 0 ? 0 : frame.bci};
    }
    return count;
}

static void print_top(struct catalog *catalog, const char *who, struct stack stack)
{
    fprintf(stderr, "%s, %u frames:", who, stack.depth);
    for (uint32_t i = stack.depth; i-- > 0 && stack.depth - i <= 6;) {
        const struct frame *frame = catalog_frame(catalog, stack.frames[i]);
        fprintf(stderr, " %s@%d (kind %u)", catalog_method(catalog, frame->method)->name,
                frame->bci, frame->kind);
    }
    fputc('\n', stderr);
}

struct resolving {
    struct catalog *catalog;
    uint32_t lane, gc_count, depth;
};

static uint32_t resolve_java(struct resolving how, struct raw_stack raw, struct frame *frames)
{
    return java_frames(how.catalog,
                       __real_resolve_stack(how.catalog, raw, how.lane, how.gc_count, how.depth),
                       frames);
}

/* AsyncGetCallTrace places the topmost Java frame less exactly, in two ways. In the interpreter it
 * knows only the saved position, which lags. And it takes a compiled frame that has called a stub
 * for an interrupted one, which gives the bytecode after the call. */
static struct raw_stack coarsen_top(struct raw_stack raw)
{
    static uint64_t words[STACK_MAX_DEPTH];
    memcpy(words, raw.words, raw.count * sizeof *words);
    uint32_t top = 0;
    while (top + 1 < raw.count &&
           (raw_tag_of(words[top]) == RAW_NATIVE || raw_tag_of(words[top]) == RAW_STUB))
        top++;
    if (raw_tag_of(words[top]) == RAW_CALLER)
        words[top] = raw_frame(RAW_LEAF, words[top]);
    top += raw_tag_of(words[top]) == RAW_LIVE_BCP;
    return (struct raw_stack){words + top, raw.count - top};
}

/* It also skips frames, without saying so, when it doubts one or trusts a stale frame pointer. */
static bool skips_frames(const struct frame *reference, uint32_t expected, const struct frame *own,
                         uint32_t count)
{
    uint32_t matched = 0;
    for (uint32_t i = 0; i < count && matched < expected; i++)
        matched += own[i].method == reference[matched].method &&
                   (own[i].bci == reference[matched].bci || matched + 1 == expected);
    return matched == expected && expected < count;
}

static void compare(struct resolving how, struct raw_stack raw, struct raw_stack raw_reference)
{
    static struct frame own[STACK_MAX_DEPTH], reference[STACK_MAX_DEPTH];
    uint32_t expected = resolve_java(how, raw_reference, reference),
             count = resolve_java(how, raw, own);
    /* It stops silently at a frame that it doubts; then it has not finished. */
    if (!count || !expected || (expected < count && own->method != reference->method))
        return;
    compared++;
    if (count == expected && memcmp(own, reference, count * sizeof *own) == 0) {
        agreed_exactly++;
        agreed++;
    } else if (resolve_java(how, coarsen_top(raw), own) == expected &&
               memcmp(own, reference, expected * sizeof *own) == 0) {
        agreed++;
    } else if (skips_frames(reference, expected, own, resolve_java(how, raw, own))) {
        skipping++;
    } else {
        print_top(how.catalog, "own",
                  __real_resolve_stack(how.catalog, raw, how.lane, how.gc_count, how.depth));
        print_top(
            how.catalog, "reference",
            __real_resolve_stack(how.catalog, raw_reference, how.lane, how.gc_count, how.depth));
    }
}

struct stack __wrap_resolve_stack(struct catalog *catalog, struct raw_stack raw, uint32_t lane,
                                  uint32_t gc_count, uint32_t depth)
{
    struct raw_stack own = {raw.words, is_postponed(raw) ? raw.count : 0};
    while (own.count < raw.count && raw.words[own.count] != SEPARATOR)
        own.count++;
    if (own.count < raw.count)
        compare((struct resolving){catalog, lane, gc_count, depth}, own,
                (struct raw_stack){raw.words + own.count + 1, raw.count - own.count - 1});
    return __real_resolve_stack(catalog, own, lane, gc_count, depth);
}
