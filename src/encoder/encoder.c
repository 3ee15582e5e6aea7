#include "encoder/encoder.h"

#include "encoder/blocks.h"
#include "encoder/paths.h"
#include "schema/lanes.h"
#include "schema/stack.h"

#include <string.h>

enum {
    SEGMENT_FULL_BYTES = 8 << 20
};

struct encoder {
    struct definitions out;
    struct lanes lanes;
    struct map lane_numbers; /* by the type's number and the thread */
    struct path_encoder paths;
    struct block_writer blocks;
};

struct encoder *encoder_new(const struct catalog *catalog)
{
    struct encoder *encoder = calloc(1, sizeof *encoder);
    if (encoder)
        encoder->out.catalog = catalog;
    return encoder;
}

static void end_segment(struct encoder *encoder)
{
    definitions_free(&encoder->out);
    lanes_free(&encoder->lanes);
    map_free(&encoder->lane_numbers);
    path_encoder_free(&encoder->paths);
    block_writer_free(&encoder->blocks);
}

void encoder_free(struct encoder *encoder)
{
    if (encoder)
        end_segment(encoder);
    free(encoder);
}

static uint64_t lane_key(const struct encoder *encoder, const struct event *event)
{
    return map_pair(map_get(&encoder->out.types, (uintptr_t)event->type), event->thread);
}

/* 0 without memory. */
static uint32_t define_lane(struct encoder *encoder, const struct event *event)
{
    put_type(&encoder->out, event->type);
    put_thread(&encoder->out, event->thread);
    uint32_t number = (uint32_t)encoder->lanes.all.count + 1;
    bool whole = lanes_add(&encoder->lanes, event->type, event->thread) &&
                 map_put(&encoder->lane_numbers, lane_key(encoder, event), number);
    return whole ? number : 0;
}

/* Writes the event's type, thread and labels. NULL without memory. */
static struct lane *put_lane(struct encoder *encoder, const struct event *event)
{
    uint64_t reference = REFERENCE_USUAL;
    uint32_t number = lanes_predict(&encoder->lanes);
    struct lane *lane = number ? encoder->lanes.all.items[number - 1] : NULL;
    if (!lane || lane->type != event->type || lane->thread != event->thread) {
        number = map_get(&encoder->lane_numbers, lane_key(encoder, event));
        reference = reference_to(number);
        if (!number)
            number = define_lane(encoder, event);
        if (!number)
            return NULL;
    }
    lane = lanes_enter(&encoder->lanes, number);
    bool relabelled = lane->labels != event->labels;
    put(&encoder->out, COLUMN_LANES, reference << 1 | relabelled);
    if (relabelled)
        put_labels(&encoder->out, event->labels);
    lane->labels = event->labels;
    return lane;
}

static bool put_stack(struct encoder *encoder, struct stack *kept, struct stack stack)
{
    if (stack.depth > STACK_MAX_DEPTH)
        stack.depth = STACK_MAX_DEPTH;
    if (stack.depth == kept->depth &&
        (!stack.depth ||
         memcmp(stack.frames, kept->frames, stack.depth * sizeof *stack.frames) == 0))
        return false;
    uint32_t shared = stack_shared_depth(stack, *kept);
    put(&encoder->out, COLUMN_DEPTHS, shared);
    uint32_t *frames = lanes_resize_stack(&encoder->lanes, kept, stack.depth);
    if (!frames || !put_path(&encoder->paths, &encoder->out, stack, shared))
        encoder->out.failed = true;
    else if (stack.depth > shared)
        memcpy(frames + shared, stack.frames + shared, (stack.depth - shared) * sizeof *frames);
    return true;
}

/* Writes the value and returns true, unless it equals the one that the lane has kept. */
static bool put_value(struct encoder *encoder, enum field_kind kind, union value *kept,
                      const union value *value)
{
    if (kind == FIELD_STACK)
        return put_stack(encoder, &kept->stack, value->stack);
    if (kind == FIELD_TEXT) {
        const char *text = value->text ? value->text : "";
        if (strcmp(kept->text, text) == 0)
            return false;
        kept->text = put_text(&encoder->out, text);
        return true;
    }
    if (kept->number == value->number)
        return false;
    kept->number = value->number;
    put(&encoder->out, COLUMN_VALUES,
        kind == FIELD_INTEGER ? zigzag(value->integer)
        : kind == FIELD_REAL  ? __builtin_bswap64(value->number)
                              : value->number);
    return true;
}

void encoder_add(struct encoder *encoder, const struct event *event)
{
    struct lane *lane = encoder->out.failed ? NULL : put_lane(encoder, event);
    if (!lane) {
        encoder->out.failed = true;
        return;
    }
    const struct event_type *type = event->type;
    int64_t ticks = event->time_ns / time_unit_ns(type);
    put(&encoder->out, COLUMN_TIMES, zigzag((int64_t)((uint64_t)ticks - (uint64_t)lane->ticks)));
    lane->ticks = ticks;
    uint64_t changes = 0;
    for (uint32_t i = 0; i < type->field_count && !encoder->out.failed; i++)
        if (put_value(encoder, type->fields[i].kind, &lane->values[i], &event->values[i]))
            changes |= UINT64_C(1) << i;
    put(&encoder->out, COLUMN_CHANGES, changes);
}

bool encoder_flush(struct encoder *encoder, int64_t from_ns, int64_t to_ns, enum block_end end,
                   struct buffer *out)
{
    static const unsigned flags[] = {
        [BLOCK_ENDS_SEGMENT] = BLOCK_LAST, [BLOCK_ENDS_RECORDING] = BLOCK_LAST | BLOCK_CLOSES};
    bool whole = !encoder->out.failed && block_write(&encoder->blocks, encoder->out.columns,
                                                     from_ns, to_ns, flags[end], out);
    for (int i = 0; i < COLUMN_COUNT; i++)
        encoder->out.columns[i].size = 0;
    if (!whole || end != BLOCK_CONTINUES)
        end_segment(encoder);
    return whole;
}

size_t encoder_pending_bytes(const struct encoder *encoder)
{
    size_t bytes = 0;
    for (int i = 0; i < COLUMN_COUNT; i++)
        bytes += encoder->out.columns[i].size;
    return bytes;
}

bool encoder_is_full(const struct encoder *encoder)
{
    return definitions_bytes(&encoder->out) + encoder->lanes.bytes +
               map_bytes(&encoder->lane_numbers) + path_encoder_bytes(&encoder->paths) +
               block_writer_bytes(&encoder->blocks) >=
           SEGMENT_FULL_BYTES;
}
