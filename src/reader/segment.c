#include "reader/segment.h"

#include "reader/bounds.h"

#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    EVENTS_BETWEEN_CHECKS = 16
};

static bool decompress(struct segment *segment, struct cursor payload, size_t size)
{
    struct dictionary *in = &segment->in;
    if (!segment->stream) {
        segment->stream = ZSTD_createDCtx();
        if (!require(in, segment->stream, FAULT_MEMORY))
            return false;
        ZSTD_DCtx_setParameter(segment->stream, ZSTD_d_windowLogMax, WINDOW_MAX_LOG);
    }
    /* One byte to spare shows a stream that holds more than the block says. */
    ZSTD_outBuffer output = {buffer_room(&segment->plain, size + 1), size + 1, 0};
    ZSTD_inBuffer input = {payload.at, cursor_left(&payload), 0};
    if (!require(in, output.dst, FAULT_MEMORY))
        return false;
    while (input.pos < input.size && output.pos < output.size) {
        size_t result = ZSTD_decompressStream(segment->stream, &output, &input);
        bool starved = ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation;
        if (!require(in, !ZSTD_isError(result), starved ? FAULT_MEMORY : FAULT_MALFORMED))
            return false;
    }
    return require(in, output.pos == size, FAULT_MALFORMED);
}

static bool open_columns(struct segment *segment, struct cursor payload)
{
    struct dictionary *in = &segment->in;
    size_t sizes[COLUMN_COUNT], total = 0;
    for (int i = 0; i < COLUMN_COUNT; i++) {
        sizes[i] = cursor_varint(&payload);
        if (!require(in, sizes[i] <= BLOCK_MAX_BYTES - total, FAULT_BLOCK))
            return false;
        total += sizes[i];
    }
    if (!require(in, !payload.failed, FAULT_MALFORMED) || !decompress(segment, payload, total))
        return false;
    const uint8_t *at = segment->plain.bytes;
    for (int i = 0; i < COLUMN_COUNT; at += sizes[i++])
        in->columns[i] = cursor_over(at, sizes[i]);
    return true;
}

static uint32_t define_lane(struct segment *segment)
{
    const struct event_type *type = take_type(&segment->in);
    uint32_t thread = take_thread(&segment->in);
    if (!type || !require(&segment->in, lanes_add(&segment->lanes, type, thread), FAULT_MEMORY))
        return 0;
    return (uint32_t)segment->lanes.all.count;
}

/* Reads an event's type, thread and labels. NULL after a fault. */
static struct lane *take_lane(struct segment *segment)
{
    struct dictionary *in = &segment->in;
    uint64_t code = take(in, COLUMN_LANES), reference = code >> 1;
    uint32_t number;
    if (reference == REFERENCE_USUAL)
        number = lanes_predict(&segment->lanes);
    else if (reference == REFERENCE_NEW)
        number = define_lane(segment);
    else
        number = number_of(in, reference, segment->lanes.all.count);
    if (!require(in, number, FAULT_MALFORMED))
        return NULL;
    struct lane *lane = lanes_enter(&segment->lanes, number);
    if (code & 1)
        lane->labels = take_labels(in);
    return lane;
}

static void take_stack(struct segment *segment, struct stack *kept)
{
    struct dictionary *in = &segment->in;
    uint64_t shared = take(in, COLUMN_DEPTHS);
    if (in->fault || !require(in, shared <= kept->depth, FAULT_MALFORMED))
        return;
    struct stack path = take_path(&segment->paths, in, shared ? kept->frames[shared - 1] : 0,
                                  STACK_MAX_DEPTH - (uint32_t)shared);
    uint32_t *frames = lanes_resize_stack(&segment->lanes, kept, (uint32_t)shared + path.depth);
    if (require(in, frames, FAULT_MEMORY) && path.depth)
        memcpy(frames + shared, path.frames, path.depth * sizeof *frames);
}

static void take_value(struct segment *segment, enum field_kind kind, union value *kept)
{
    if (kind == FIELD_STACK)
        take_stack(segment, &kept->stack);
    else if (kind == FIELD_TEXT)
        kept->text = take_text(&segment->in);
    else if (kind == FIELD_INTEGER)
        kept->integer = unzigzag(take(&segment->in, COLUMN_VALUES));
    else if (kind == FIELD_REAL)
        kept->number = __builtin_bswap64(take(&segment->in, COLUMN_VALUES));
    else if (kind == FIELD_BOOLEAN)
        kept->number = take(&segment->in, COLUMN_VALUES) != 0;
    else
        kept->number = take(&segment->in, COLUMN_VALUES);
}

static void take_event(struct segment *segment, const struct reader_listener *listener)
{
    struct dictionary *in = &segment->in;
    struct lane *lane = take_lane(segment);
    if (!lane)
        return;
    const struct event_type *type = lane->type;
    uint64_t ticks = (uint64_t)lane->ticks + (uint64_t)unzigzag(take(in, COLUMN_TIMES));
    lane->ticks = (int64_t)ticks;
    for (uint64_t changes = take(in, COLUMN_CHANGES); changes; changes &= changes - 1) {
        uint32_t field = (uint32_t)__builtin_ctzll(changes);
        if (require(in, field < type->field_count, FAULT_MALFORMED))
            take_value(segment, type->fields[field].kind, &lane->values[field]);
    }
    struct event event = {type, (int64_t)(ticks * (uint64_t)time_unit_ns(type)), lane->thread,
                          lane->labels, lane->values};
    if (!in->fault)
        listener->event(listener->context, &event);
}

static bool check_memory(struct segment *segment)
{
    struct dictionary *in = &segment->in;
    size_t own = dictionary_bytes(in) + segment->lanes.bytes + path_decoder_bytes(&segment->paths);
    size_t lasting = catalog_bytes(in->catalog) + type_table_bytes(in->type_table);
    return require(in, own <= LIMIT_SEGMENT_BYTES, FAULT_SEGMENT) &&
           require(in, lasting <= LIMIT_CATALOG_BYTES, FAULT_CATALOG);
}

enum decode_fault segment_decode(struct segment *segment, struct cursor payload,
                                 const struct reader_listener *listener)
{
    struct dictionary *in = &segment->in;
    int64_t from_ns = unzigzag(cursor_varint(&payload));
    int64_t to_ns = (int64_t)((uint64_t)from_ns + cursor_varint(&payload));
    if (!open_columns(segment, payload))
        return in->fault;
    for (size_t count = 0; !in->fault && cursor_left(&in->columns[COLUMN_LANES]); count++) {
        if (segment->has_enough && *segment->has_enough)
            return FAULT_NONE;
        if (count % EVENTS_BETWEEN_CHECKS || check_memory(segment))
            take_event(segment, listener);
    }
    for (int i = 0; i < COLUMN_COUNT; i++)
        require(in, !cursor_left(&in->columns[i]), FAULT_MALFORMED);
    if (!in->fault && listener->block)
        listener->block(listener->context, from_ns, to_ns);
    return in->fault;
}

void segment_end(struct segment *segment)
{
    lanes_free(&segment->lanes);
    dictionary_free(&segment->in);
    path_decoder_free(&segment->paths);
    ZSTD_freeDCtx(segment->stream);
    segment->stream = NULL;
    buffer_free(&segment->plain);
}
