#include "agent/resolve/resolve.h"

#include "agent/native/native.h"
#include "agent/resolve/compiled.h"
#include "agent/resolve/method_id.h"
#include "agent/resolve/methods.h"
#include "agent/resolve/stubs.h"
#include "agent/resolve/unloading.h"
#include "base/map.h"
#include "sigsafe/postponed.h"
#include "sigsafe/raw_frame.h"

#include <string.h>

enum {
    LANE_COUNT = 128,
    SEVERAL = 1 << 30 /* in `expansions`: not a frame, but a position in `runs` */
};

/* The last stack in a lane. */
struct lane {
    ARRAY(uint64_t) words;  /* leaf first, at the array's end */
    ARRAY(uint32_t) ends;   /* for each word from the root, the number of frames up to it */
    ARRAY(uint32_t) frames; /* root first */
    uint32_t named_at;
};

static struct lane lanes[LANE_COUNT];
static struct map expansions;
static ARRAY(uint32_t) runs; /* a count, then that many frames, root first */
static ARRAY(uint32_t) cut;

static const char *const marker_names[RAW_MARKER_COUNT] = {
    [RAW_TRUNCATED] = MARKER_TRUNCATED,
    [RAW_UNSAMPLED] = MARKER_UNSAMPLED,
    [RAW_NO_UNWIND_RULE] = MARKER_UNWALKABLE_PREFIX "no unwind rule]",
    [RAW_BROKEN_FRAME] = MARKER_UNWALKABLE_PREFIX "unfinished frame]",
    [RAW_UNKNOWN_CODE] = MARKER_UNWALKABLE_PREFIX "unknown caller]",
    [RAW_IN_GC] = MARKER_UNWALKABLE_PREFIX "during GC]",
    [RAW_DEOPTIMISING] = MARKER_UNWALKABLE_PREFIX "deoptimising]",
    [RAW_THREAD_CHANGING] = MARKER_UNWALKABLE_PREFIX "thread starting or ending]",
    [RAW_FROZEN_FRAMES] = MARKER_FROZEN,
    [RAW_PROFILER] = "[profiler]",
};

static uint32_t marker(struct catalog *catalog, const char *name)
{
    return catalog_add_symbol(catalog, FRAME_MARKER, name, "");
}

static uint32_t expand_compiled(struct catalog *catalog, uint64_t word, uint32_t gc_count)
{
    uint32_t frames[MAX_INLINED_FRAMES];
    uint32_t count = compiled_frames(catalog, word, gc_count, frames), start = (uint32_t)runs.count;
    if (count <= 1)
        return count ? frames[0] : 0;
    if (!array_reserve(&runs, runs.count + 1 + count))
        return 0;
    runs.items[runs.count++] = count;
    while (count--)
        runs.items[runs.count++] = frames[count];
    return SEVERAL | start;
}

/* For the words whose meaning never changes. */
static uint32_t expand(struct catalog *catalog, uint64_t word, uint32_t gc_count)
{
    uint32_t expansion = 0;
    uint64_t payload = raw_payload(word);
    bool lasting = true;
    switch (raw_tag_of(word)) {
    case RAW_NATIVE:
        expansion = native_frame(catalog, payload);
        break;
    case RAW_KERNEL:
        expansion = native_kernel_frame(catalog, payload | UINT64_MAX << RAW_TAG_SHIFT);
        break;
    case RAW_MARKER:
        expansion = payload < RAW_MARKER_COUNT ? marker(catalog, marker_names[payload]) : 0;
        break;
    case RAW_STUB:
        expansion = stubs_frame(catalog, payload, &lasting);
        break;
    case RAW_CALLER:
    case RAW_LEAF:
        expansion = expand_compiled(catalog, word, gc_count);
        break;
    case RAW_METHOD_ID:
        expansion = method_id_frame(catalog, raw_pointer(word), (uint16_t)word);
        break;
    case RAW_METHOD_KEY:
        expansion = method_id_frame(catalog, payload >> 16, (uint16_t)word);
        break;
    default:
        break;
    }
    if (expansion && lasting)
        map_put(&expansions, word, expansion);
    return expansion ? expansion : marker(catalog, MARKER_UNLOADED);
}

/* `callee` is the word before it in the raw stack, or 0. */
static uint32_t expansion_of(struct catalog *catalog, uint64_t word, uint64_t callee,
                             uint32_t gc_count)
{
    struct java_position position = {raw_pointer(word), POSITION_BCI, (uint16_t)word, -1};
    switch (raw_tag_of(word)) {
    case RAW_LIVE_BCP:
        return 0;
    case RAW_METHOD:
        return methods_frame(catalog, position, FRAME_JAVA, gc_count);
    case RAW_INTERPRETED:
        position.kind = POSITION_BCP;
        position.live_bcp = raw_tag_of(callee) == RAW_LIVE_BCP ? (uint16_t)callee : -1;
        return methods_frame(catalog, position, FRAME_INTERPRETED, gc_count);
    default: {
        uint32_t known = map_get(&expansions, word);
        return known ? known : expand(catalog, word, gc_count);
    }
    }
}

static void append(struct lane *lane, uint32_t expansion)
{
    const uint32_t *frames =
        expansion & SEVERAL ? &runs.items[(expansion & ~SEVERAL) + 1] : &expansion;
    uint32_t count = expansion & SEVERAL ? frames[-1] : 1;
    if (array_reserve(&lane->frames, lane->frames.count + count))
        for (uint32_t i = 0; i < count; i++)
            if (frames[i])
                lane->frames.items[lane->frames.count++] = frames[i];
}

/* How many words, from the root, mean what they meant in the lane's last stack. */
static size_t shared_words(const struct lane *lane, struct raw_stack raw)
{
    size_t limit = lane->words.count < raw.count ? lane->words.count : raw.count, shared = 0;
    if (!limit)
        return 0;
    const uint64_t *before = lane->words.items + lane->words.capacity, *now = raw.words + raw.count;
    while (shared + 16 <= limit &&
           memcmp(before - shared - 16, now - shared - 16, 16 * sizeof *now) == 0)
        shared += 16;
    while (shared < limit && *(before - shared - 1) == *(now - shared - 1))
        shared++;
    /* An interpreted leaf takes its position from the word that comes next. */
    return shared && raw_tag_of(*(now - shared)) == RAW_INTERPRETED ? shared - 1 : shared;
}

static struct stack cut_at(struct catalog *catalog, struct stack stack, uint32_t depth)
{
    if (stack.depth <= depth || !array_reserve(&cut, (size_t)depth + 1) ||
        !(cut.items[0] = marker(catalog, MARKER_TRUNCATED)))
        return stack;
    /* Inlining may take a stack past the depth that its walk kept to. */
    if (stack.depth == depth + 1 && catalog_frame(catalog, stack.frames[0])->kind == FRAME_MARKER)
        return stack;
    memcpy(cut.items + 1, stack.frames + stack.depth - depth, depth * sizeof *cut.items);
    return (struct stack){cut.items, depth + 1};
}

struct stack resolve_stack(struct catalog *catalog, struct raw_stack raw, uint32_t lane_key,
                           uint32_t gc_count, uint32_t depth)
{
    struct lane *lane = &lanes[lane_key % LANE_COUNT];
    if (is_postponed(raw))
        raw = native_finish(raw, depth);
    if (raw.count > lane->words.capacity || unloading_outdates(lane->named_at, gc_count))
        lane->words.count = 0;
    if (!raw.count || !array_reserve(&lane->words, raw.count) ||
        !array_reserve(&lane->ends, raw.count))
        return (struct stack){0};
    size_t shared = shared_words(lane, raw), fresh = raw.count - shared;
    if (!shared || gc_count < lane->named_at)
        lane->named_at = gc_count;
    memcpy(lane->words.items + lane->words.capacity - raw.count, raw.words,
           fresh * sizeof *raw.words);
    lane->words.count = raw.count;
    lane->frames.count = shared ? lane->ends.items[shared - 1] : 0;

    for (size_t i = 0; i < fresh && expansions.slots; i++)
        __builtin_prefetch(&expansions.slots[map_hash(raw.words[i]) & (expansions.capacity - 1)]);
    while (fresh--) {
        append(lane,
               expansion_of(catalog, raw.words[fresh], fresh ? raw.words[fresh - 1] : 0, gc_count));
        lane->ends.items[shared++] = (uint32_t)lane->frames.count;
    }
    return cut_at(catalog, (struct stack){lane->frames.items, (uint32_t)lane->frames.count}, depth);
}

size_t resolve_bytes(void)
{
    return map_bytes(&expansions) + array_bytes(&runs) + methods_bytes();
}

void resolve_forget(void)
{
    for (struct lane *lane = lanes; lane < lanes + LANE_COUNT; lane++) {
        array_free(&lane->words);
        array_free(&lane->ends);
        array_free(&lane->frames);
    }
    map_free(&expansions);
    array_free(&runs);
    array_free(&cut);
    methods_forget();
    stubs_forget();
}
