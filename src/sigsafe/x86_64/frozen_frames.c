/* Frozen frames have the shapes that they had on the stack, except that an interpreted frame holds
 * offsets in words where it held pointers into the stack. */
#include "sigsafe/walk_virtual.h"

#include "sigsafe/code_cache.h"
#include "sigsafe/heap_view.h"
#include "sigsafe/x86_64/frame.h"

enum {
    SLOT_LOCALS = -7,
    LINK_BYTES = 2 * WORD_BYTES, /* the saved rbp and the return address, below a frame's sp */
    MAX_ARGUMENT_BYTES = 258 * WORD_BYTES,
    MAX_CHUNKS = 4096
};

struct frozen {
    struct heap_view view;
    uintptr_t end;        /* of the chunk's frames */
    uintptr_t sp, own_sp; /* an interpreted callee extends a frame below its own sp */
};

static uintptr_t frozen_word(struct frozen *frozen, uintptr_t base, int slot)
{
    uintptr_t address = base + (intptr_t)slot * WORD_BYTES;
    frozen->view.failed |= address < frozen->sp - LINK_BYTES || address >= frozen->end;
    return heap_read(&frozen->view, address, WORD_BYTES);
}

static uintptr_t frozen_pointer(struct frozen *frozen, uintptr_t base, int slot)
{
    return base + frozen_word(frozen, base, slot) * WORD_BYTES;
}

static bool step_interpreted(struct walk *walk, struct frozen *frozen)
{
    uintptr_t fp = frozen_pointer(frozen, frozen->sp - LINK_BYTES, 0);
    uintptr_t bcp = frozen_word(frozen, fp, jvm_layout.bcp_slot);
    uintptr_t locals = frozen_pointer(frozen, fp, SLOT_LOCALS);
    uintptr_t method = frozen_word(frozen, fp, SLOT_METHOD);
    frozen->own_sp = frozen_pointer(frozen, fp, SLOT_SENDER_SP);
    if (frozen->view.failed || !method || method % WORD_BYTES || method >> 47)
        return false;
    walk_push(walk, raw_pointer_frame(RAW_INTERPRETED, method, (uint16_t)bcp));
    frozen->sp = locals + WORD_BYTES >= frozen->end ? frozen->end : fp + LINK_BYTES;
    return true;
}

static bool look_up(struct walk *walk, struct frozen *frozen, uintptr_t pc, uint64_t *word,
                    int32_t *frame_words)
{
    uintptr_t blob = code_find_blob(pc);
    if (!blob || !blob_is_method(blob))
        return false;
    bool is_deoptimised = blob_deoptimises_at(blob, pc);
    if (is_deoptimised)
        pc = frozen_word(frozen, frozen->own_sp + int_at(blob, jvm_layout.nmethod.original_pc), 0);
    *word = walk_compiled_frame(RAW_CALLER, blob, pc);
    *frame_words = blob_frame_words(blob);
    if (!is_deoptimised)
        code_remember_call_site(pc, blob, *word, walk->era);
    return *frame_words > 0 && !frozen->view.failed;
}

static bool step_compiled(struct walk *walk, struct frozen *frozen, uintptr_t pc)
{
    uint64_t word;
    int32_t frame_words;
    if (!in_code_cache(pc) || frozen->own_sp < frozen->sp ||
        (!code_recall_call_site(pc, walk->era, &word, &frame_words) &&
         !look_up(walk, frozen, pc, &word, &frame_words)))
        return false;
    walk_push(walk, word);
    frozen->sp = frozen->own_sp += (uintptr_t)frame_words * WORD_BYTES;
    return true;
}

static uintptr_t method_of(uint64_t word)
{
    enum raw_tag tag = raw_tag_of(word);
    if (tag == RAW_INTERPRETED)
        return raw_pointer(word);
    uintptr_t blob = tag == RAW_CALLER || tag == RAW_LEAF
                         ? code_find_blob(jvm_layout.code_low + (uint32_t)word)
                         : 0;
    return blob ? word_at(blob, jvm_layout.nmethod.method) : 0;
}

static bool add_chunk(struct walk *walk, struct frozen *frozen, uintptr_t chunk)
{
    struct heap_view *view = &frozen->view;
    if (!heap_object_is(view, chunk, virtual_layout.chunk.klass))
        return false;
    uint64_t sp = heap_read(view, chunk + virtual_layout.chunk.sp, 4);
    uint64_t bottom = heap_read(view, chunk + virtual_layout.chunk.bottom, 4);
    if (bottom > heap_read(view, chunk + virtual_layout.chunk.size, 4) ||
        (sp < bottom && sp * WORD_BYTES < LINK_BYTES))
        return false;
    frozen->own_sp = frozen->sp = chunk + virtual_layout.chunk.stack + sp * WORD_BYTES;
    frozen->end = chunk + virtual_layout.chunk.stack + bottom * WORD_BYTES;
    while (frozen->sp + LINK_BYTES < frozen->end && walk->count <= walk->depth) {
        uintptr_t pc = frozen_word(frozen, frozen->sp, -1);
        if (!(in_interpreter(pc) ? step_interpreted(walk, frozen)
                                 : step_compiled(walk, frozen, pc)))
            return false;
    }
    return !view->failed;
}

static bool add_chunks(struct walk *walk, uintptr_t entry)
{
    struct frozen frozen;
    uint32_t first = walk->count;
    heap_view_open(&frozen.view, walk->thread);
    uintptr_t chunk =
        heap_follow(&frozen.view, word_at(entry, ENTRY_CONTINUATION) + virtual_layout.chunk.tail);
    for (int i = 0; chunk && i < MAX_CHUNKS && walk->count <= walk->depth; i++) {
        uintptr_t parent = heap_follow(&frozen.view, chunk + virtual_layout.chunk.parent);
        if (!add_chunk(walk, &frozen, chunk))
            return false;
        chunk = parent;
    }
    /* Arriving at the oldest frame is what proves the walk. */
    return walk->count > walk->depth ||
           (walk->count > first && method_of(walk->words[walk->count - 1]) == virtual_layout.enter);
}

/* At the end of a yield, the frames are both still on the stack and already in the heap. */
static void drop_doubles(struct walk *walk, uint32_t first_frozen)
{
    uint32_t yielder = 1;
    while (yielder < first_frozen && raw_tag_of(walk->words[yielder - 1]) < RAW_CALLER)
        yielder++;
    if (yielder >= first_frozen || walk->words[yielder] != walk->words[first_frozen] ||
        method_of(walk->words[yielder - 1]) != virtual_layout.do_yield)
        return;
    uint32_t count = walk->count;
    for (walk->count = yielder; first_frozen < count; first_frozen++)
        walk_push(walk, walk->words[first_frozen]);
}

static uint64_t root_frame(void)
{
    return raw_pointer_frame(RAW_METHOD, virtual_layout.enter_special, RAW_NO_BCI);
}

bool walk_frozen(struct walk *walk, uintptr_t sp)
{
    uintptr_t entry = virtual_entry(walk->thread);
    if (!entry || (sp && entry - sp > MAX_ARGUMENT_BYTES))
        return walk_fail(walk, RAW_BROKEN_FRAME);
    uint32_t first = walk->count;
    if (!virtual_layout.chunk.klass || !add_chunks(walk, entry)) {
        virtual_note_stale();
        walk->count = first;
        walk_push(walk, raw_frame(RAW_MARKER, RAW_FROZEN_FRAMES));
    } else if (walk->count <= walk->depth) {
        drop_doubles(walk, first);
        walk_push(walk, root_frame());
    }
    return true;
}

bool walk_virtual_root(struct walk *walk, uintptr_t sp)
{
    if (sp != virtual_entry(walk->thread))
        return false;
    walk_push(walk, root_frame());
    return true;
}

void walk_trim_virtual(struct walk *walk, uint32_t first)
{
    for (uint32_t i = virtual_entry(walk->thread) ? first : walk->count; i < walk->count; i++) {
        if (raw_pointer(walk->words[i]) != virtual_layout.enter_special)
            continue;
        bool is_whole = i == first || raw_pointer(walk->words[i - 1]) == virtual_layout.enter;
        walk->count = i;
        walk_push(walk, is_whole ? root_frame() : raw_frame(RAW_MARKER, RAW_FROZEN_FRAMES));
    }
}
