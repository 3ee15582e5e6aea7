#include "agent/resolve/compiled.h"

#include "agent/jvm/layout.h"
#include "agent/jvm/metadata.h"
#include "agent/jvm/peek.h"
#include "agent/resolve/methods.h"
#include "sigsafe/code_cache.h"
#include "sigsafe/raw_frame.h"
#include "sigsafe/walk_steps.h"

enum {
    LEVEL_C2 = 4,
    MAX_SCOPE_HEAD_BYTES = 15 /* three packed integers */
};

/* Records are sorted, and each describes the code that ends at its offset. */
static uint32_t find_scope(uintptr_t blob, int32_t least_offset)
{
    intptr_t size = metadata_layout.pc_record.size;
    uintptr_t records = blob_place(blob, jvm_layout.nmethod.pcs);
    intptr_t count = (intptr_t)(blob_place(blob, jvm_layout.nmethod.pcs_end) - records) / size;
    intptr_t low = 0;
    for (intptr_t high = count; low < high;) {
        intptr_t middle = low + (high - low) / 2;
        if ((int32_t)peek_field(records, middle * size + metadata_layout.pc_record.pc_offset, 4) <
            least_offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count ? (uint32_t)peek_field(
                             records, low * size + metadata_layout.pc_record.scope_offset, 4)
                       : 0;
}

static struct java_position position_of(uintptr_t method, uint32_t bci)
{
    return (struct java_position){method, POSITION_BCI, bci < RAW_NO_BCI ? bci : RAW_NO_BCI, -1};
}

/* A scope opens with its caller's offset, its method's number from 1, and its bci plus 1. */
static uint32_t read_scopes(uintptr_t blob, uint32_t scope, struct java_position *positions)
{
    uintptr_t scopes = blob_place(blob, jvm_layout.nmethod.scopes);
    uintptr_t methods = blob_place(blob, jvm_layout.nmethod.metadata);
    uint32_t count = 0;
    for (uint8_t head[MAX_SCOPE_HEAD_BYTES]; scope; count++) {
        if (count == MAX_INLINED_FRAMES || !peek(scopes + scope, head, sizeof head))
            return 0;
        struct cursor cursor = cursor_over(head, sizeof head);
        scope = metadata_varint(&cursor);
        intptr_t slot = ((intptr_t)metadata_varint(&cursor) - 1) * (intptr_t)sizeof(uintptr_t);
        positions[count] = position_of(peek_pointer(methods, slot), metadata_varint(&cursor) - 1);
    }
    return count;
}

uint32_t compiled_frames(struct catalog *catalog, uint64_t word, uint32_t gc_count,
                         uint32_t frames[MAX_INLINED_FRAMES])
{
    enum raw_tag tag = raw_tag_of(word);
    uintptr_t pc = jvm_layout.code_low + (uint32_t)word, blob = code_find_blob(pc);
    if (!blob || !blob_is_method(blob) || walk_compiled_frame(tag, blob, pc) != word)
        return 0;

    /* An interrupted instruction has yet to run, so its record is one that ends after it. */
    int32_t offset = (int32_t)(pc - blob_place(blob, jvm_layout.blob.code));
    uint32_t scope = tag == RAW_LEAF ? find_scope(blob, offset + 1) : 0;
    struct java_position positions[MAX_INLINED_FRAMES];
    uint32_t count = read_scopes(blob, scope ? scope : find_scope(blob, offset), positions);
    if (!count)
        positions[count++] = position_of(word_at(blob, jvm_layout.nmethod.method), RAW_NO_BCI);
    enum frame_kind kind =
        byte_at(blob, jvm_layout.nmethod.level) == LEVEL_C2 ? FRAME_C2 : FRAME_C1;
    /* Compile ids are never reused, so if it is still there, it was there throughout. */
    if (!blob_is_used(blob) || walk_compiled_frame(tag, blob, pc) != word)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        frames[i] =
            methods_frame(catalog, positions[i], i + 1 < count ? FRAME_INLINED : kind, gc_count);
    return count;
}
