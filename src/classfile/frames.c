#include "classfile/frames.h"

enum frame_form {
    FORM_ONE_ITEM = 64,
    FORM_RESERVED = 128,
    FORM_ONE_ITEM_EXTENDED = 247,
    FORM_SAME_EXTENDED = 251, /* below it, locals are chopped; above it, appended */
    FORM_FULL = 255
};

static void push_type(struct frame_reader *reader, struct verifier_types *types, uint16_t tag,
                      uint16_t operand)
{
    if (!array_push(types, (struct verifier_type){tag, operand}))
        reader->in.failed = true;
}

static void push_parameter(struct frame_reader *reader, struct cursor *descriptor,
                           struct additions *pool)
{
    const char *start = (const char *)descriptor->at;
    uint8_t letter;
    while ((letter = cursor_byte(descriptor)) == '[')
        ;
    while (letter == 'L' && !descriptor->failed && cursor_byte(descriptor) != ';')
        ;
    size_t size = (size_t)((const char *)descriptor->at - start);
    if (descriptor->failed)
        reader->in.failed = true;
    else if (*start == '[')
        push_type(reader, &reader->locals, TYPE_OBJECT,
                  add_class(pool, (struct utf8){start, size}));
    else if (letter == 'L')
        push_type(reader, &reader->locals, TYPE_OBJECT,
                  add_class(pool, (struct utf8){start + 1, size - 2}));
    else
        push_type(reader, &reader->locals,
                  letter == 'J'   ? TYPE_LONG
                  : letter == 'D' ? TYPE_DOUBLE
                  : letter == 'F' ? TYPE_FLOAT
                                  : TYPE_INTEGER,
                  0);
}

void frames_open(struct frame_reader *reader, const struct class_file *file,
                 const struct class_method *method, const struct code *code, struct additions *pool)
{
    struct attribute table = find_attribute(file, code->attributes, "StackMapTable");
    *reader = (struct frame_reader){.in = table.body, .at = -1};
    reader->left = table.name ? take_u16(&reader->in) : 0;
    if (!reader->left)
        return;
    if (utf8_is(method->name, "<init>") && file->super_name.size)
        push_type(reader, &reader->locals, TYPE_UNINITIALIZED_THIS, 0);
    else if (!(method->access & ACCESS_STATIC) && !utf8_is(method->name, "<clinit>"))
        push_type(reader, &reader->locals, TYPE_OBJECT, file->this_index);
    struct cursor descriptor = cursor_over(method->descriptor.bytes, method->descriptor.size);
    cursor_byte(&descriptor);
    while (cursor_left(&descriptor) && *descriptor.at != ')')
        push_parameter(reader, &descriptor, pool);
}

static void take_types(struct frame_reader *reader, struct verifier_types *types, uint32_t count)
{
    for (; count && !reader->in.failed; count--) {
        uint8_t tag = cursor_byte(&reader->in);
        reader->in.failed |= tag > TYPE_UNINITIALIZED;
        push_type(reader, types, tag, tag >= TYPE_OBJECT ? take_u16(&reader->in) : 0);
    }
}

bool frames_next(struct frame_reader *reader)
{
    struct cursor *in = &reader->in;
    if (!reader->left || in->failed)
        return false;
    reader->left--;
    uint32_t form = cursor_byte(in);
    reader->at += 1 + (form < FORM_RESERVED ? form % FORM_ONE_ITEM : take_u16(in));
    reader->same_locals = form <= FORM_ONE_ITEM_EXTENDED || form == FORM_SAME_EXTENDED;
    reader->stack.count = 0;
    if (form >= FORM_RESERVED && form < FORM_ONE_ITEM_EXTENDED) {
        in->failed = true;
    } else if (form <= FORM_ONE_ITEM_EXTENDED) {
        take_types(reader, &reader->stack, form >= FORM_ONE_ITEM);
    } else if (form <= FORM_SAME_EXTENDED) {
        in->failed |= FORM_SAME_EXTENDED - form > reader->locals.count;
        reader->locals.count -= in->failed ? 0 : FORM_SAME_EXTENDED - form;
    } else if (form < FORM_FULL) {
        take_types(reader, &reader->locals, form - FORM_SAME_EXTENDED);
    } else {
        reader->locals.count = 0;
        take_types(reader, &reader->locals, take_u16(in));
        take_types(reader, &reader->stack, take_u16(in));
    }
    return !in->failed;
}

bool frames_close(struct frame_reader *reader)
{
    array_free(&reader->locals);
    array_free(&reader->stack);
    return !reader->in.failed && !reader->left && !cursor_left(&reader->in);
}

size_t slot_count(const struct verifier_types *types)
{
    size_t slots = types->count;
    for (size_t i = 0; i < types->count; i++)
        slots += types->items[i].tag == TYPE_LONG || types->items[i].tag == TYPE_DOUBLE;
    return slots;
}

static void put_types(struct buffer *out, const struct verifier_types *types)
{
    for (size_t i = 0; i < types->count; i++) {
        buffer_byte(out, (uint8_t)types->items[i].tag);
        if (types->items[i].tag >= TYPE_OBJECT)
            put_u16(out, types->items[i].operand);
    }
}

void frames_put(struct frame_writer *writer, uint32_t at, const struct verifier_types *locals,
                bool same_locals, const struct verifier_types *stack)
{
    struct buffer *out = &writer->bytes;
    bool in_full = !same_locals || !writer->count || stack->count > 1;
    buffer_byte(out, in_full        ? FORM_FULL
                     : stack->count ? FORM_ONE_ITEM_EXTENDED
                                    : FORM_SAME_EXTENDED);
    put_u16(out, at - writer->next_at);
    if (in_full) {
        size_t unused_slots = writer->extra_slot - slot_count(locals);
        put_u16(out, (uint32_t)(locals->count + unused_slots + 1));
        put_types(out, locals);
        while (unused_slots--)
            buffer_byte(out, TYPE_TOP);
        buffer_byte(out, TYPE_INTEGER);
        put_u16(out, (uint32_t)stack->count);
    }
    put_types(out, stack);
    writer->count++;
    writer->next_at = at + 1;
}
