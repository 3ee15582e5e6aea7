#include "classfile/frames.h"
#include "classfile/rewrite_method.h"

enum {
    FIRST_VERSION_WITH_FRAMES = 50
};

static void patch_count(struct method_rewriter *rewriter, struct buffer *out, size_t at,
                        uint32_t count)
{
    if (count > UINT16_MAX)
        refuse(rewriter, REFUSAL_TOO_LARGE);
    if (!out->failed) {
        out->bytes[at] = (uint8_t)(count >> 8);
        out->bytes[at + 1] = (uint8_t)count;
    }
}

/* Ours come last, so that the method's own catch first. */
void put_handlers(struct method_rewriter *rewriter, struct buffer *out)
{
    const struct code *code = &rewriter->code;
    size_t count_at = out->size;
    uint32_t count = 0;
    put_u16(out, 0);
    for (struct cursor in = code->handlers; cursor_left(&in); count++) {
        put_u16(out, moved_target(rewriter, take_u16(&in)));
        put_u16(out, moved_to(rewriter, take_u16(&in)));
        put_u16(out, moved_target(rewriter, take_u16(&in)));
        put_u16(out, take_u16(&in));
    }
    for (uint32_t start = 0, end = 0; start < code->size; start = end) {
        enum phase phase = rewriter->phases[start];
        while (end < code->size && rewriter->phases[end] == phase)
            end += instruction_size(code, end);
        if (phase == PHASE_DELEGATION)
            continue;
        put_u16(out, rewriter->moved[start]);
        put_u16(out, rewriter->moved[end]);
        put_u16(out, rewriter->handler_at[phase]);
        put_u16(out, 0);
        count++;
    }
    patch_count(rewriter, out, count_at, count);
}

/* The entry probe belongs to the first line and sees the parameters. Debugging tables may point
 * into the middle of an instruction, and then stand for the next. */
static uint32_t moved_for_debugging(struct method_rewriter *rewriter, uint32_t at)
{
    while (at < rewriter->code.size && !rewriter->moved[at])
        at++;
    return at ? moved_to(rewriter, at) : 0;
}

/* Line numbers, or local variables, whose entries also have a length. */
static void put_debugging_table(struct method_rewriter *rewriter, struct attribute table,
                                bool has_lengths, struct buffer *out)
{
    size_t start = attribute_begin(out, table.name), rest_size = has_lengths ? 6 : 2;
    uint32_t count = take_u16(&table.body);
    put_u16(out, count);
    for (; count && !table.body.failed; count--) {
        uint32_t at = take_u16(&table.body), moved = moved_for_debugging(rewriter, at);
        put_u16(out, moved);
        if (has_lengths)
            put_u16(out, moved_for_debugging(rewriter, at + take_u16(&table.body)) - moved);
        struct cursor rest = take_part(&table.body, rest_size);
        buffer_append(out, rest.at, cursor_left(&rest));
    }
    if (table.body.failed || cursor_left(&table.body))
        refuse(rewriter, REFUSAL_MALFORMED);
    attribute_end(out, start);
}

static void move_types(struct method_rewriter *rewriter, const struct verifier_types *types,
                       struct verifier_types *moved)
{
    moved->count = 0;
    for (size_t i = 0; i < types->count; i++) {
        struct verifier_type type = types->items[i];
        if (type.tag == TYPE_UNINITIALIZED)
            type.operand = (uint16_t)moved_target(rewriter, type.operand);
        if (!array_push(moved, type))
            refuse(rewriter, REFUSAL_NO_MEMORY);
    }
}

static void move_frames(struct method_rewriter *rewriter, struct frame_writer *writer)
{
    struct frame_reader frame;
    struct verifier_types locals = {0}, stack = {0};
    frames_open(&frame, rewriter->owner->file, rewriter->method, &rewriter->code,
                &rewriter->owner->pool);
    while (!rewriter->refusal && frames_next(&frame)) {
        if (!frame.same_locals || !writer->count) {
            move_types(rewriter, &frame.locals, &locals);
            if (slot_count(&locals) > rewriter->code.max_locals)
                refuse(rewriter, REFUSAL_MALFORMED);
        }
        move_types(rewriter, &frame.stack, &stack);
        uint32_t at = moved_target(rewriter, frame.at);
        if (writer->bytes.size > FRAMES_MAX_BYTES)
            refuse(rewriter, REFUSAL_TOO_LARGE);
        if (!rewriter->refusal)
            frames_put(writer, at, &locals, frame.same_locals, &stack);
    }
    if (!frames_close(&frame))
        refuse(rewriter, REFUSAL_MALFORMED);
    array_free(&locals);
    array_free(&stack);
}

static void put_frames(struct method_rewriter *rewriter, struct buffer *out)
{
    struct additions *pool = &rewriter->owner->pool;
    struct frame_writer writer = {.extra_slot = rewriter->code.max_locals};
    move_frames(rewriter, &writer);
    struct verifier_type self = {TYPE_UNINITIALIZED_THIS, 0};
    struct verifier_type thrown = {TYPE_OBJECT, add_class(pool, utf8_of("java/lang/Throwable"))};
    for (enum phase phase = PHASE_BODY; phase <= PHASE_PROLOGUE; phase++)
        if (rewriter->handler_at[phase])
            frames_put(&writer, rewriter->handler_at[phase],
                       &(struct verifier_types){.items = &self, .count = phase == PHASE_PROLOGUE},
                       false, &(struct verifier_types){.items = &thrown, .count = 1});

    size_t start = attribute_begin(out, add_utf8(pool, utf8_of("StackMapTable")));
    put_u16(out, writer.count);
    buffer_append(out, writer.bytes.bytes, writer.bytes.size);
    attribute_end(out, start);
    out->failed |= writer.bytes.failed;
    buffer_free(&writer.bytes);
}

/* Other attributes of code, such as type annotations, mean nothing to the JVM and are left out. */
void put_code_attributes(struct method_rewriter *rewriter, struct buffer *out)
{
    const struct class_file *file = rewriter->owner->file;
    size_t count_at = out->size;
    uint32_t count = 0;
    put_u16(out, 0);
    struct cursor in = rewriter->code.attributes;
    for (uint32_t left = take_u16(&in); left; left--) {
        struct attribute attribute = take_attribute(&in);
        struct utf8 name = pool_utf8(&file->pool, attribute.name);
        bool has_lengths =
            utf8_is(name, "LocalVariableTable") || utf8_is(name, "LocalVariableTypeTable");
        if (has_lengths || utf8_is(name, "LineNumberTable")) {
            put_debugging_table(rewriter, attribute, has_lengths, out);
            count++;
        }
    }
    if (file->version >= FIRST_VERSION_WITH_FRAMES) {
        put_frames(rewriter, out);
        count++;
    }
    patch_count(rewriter, out, count_at, count);
}
