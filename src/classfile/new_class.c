#include "classfile/new_class.h"

enum {
    VERSION_WITHOUT_FRAMES = 49
};

static void put_member(struct buffer *out, struct additions *pool, uint16_t access,
                       const char *name, const char *descriptor)
{
    put_u16(out, access);
    put_u16(out, add_utf8(pool, utf8_of(name)));
    put_u16(out, add_utf8(pool, utf8_of(descriptor)));
}

void new_class_field(struct new_class *class, uint16_t access, const char *name,
                     const char *descriptor)
{
    put_member(&class->fields, &class->pool, access, name, descriptor);
    put_u16(&class->fields, 0);
    class->field_count++;
}

void new_class_method(struct new_class *class, uint16_t access, const char *name,
                      const char *descriptor, uint16_t attribute_count)
{
    put_member(&class->methods, &class->pool, access, name, descriptor);
    put_u16(&class->methods, attribute_count);
    class->method_count++;
}

void new_class_code(struct new_class *class, uint16_t max_stack, uint16_t max_locals,
                    struct buffer *instructions)
{
    struct buffer *out = &class->methods;
    size_t start = attribute_begin(out, add_utf8(&class->pool, utf8_of("Code")));
    put_u16(out, max_stack);
    put_u16(out, max_locals);
    put_u32(out, (uint32_t)instructions->size);
    buffer_append(out, instructions->bytes, instructions->size);
    put_u32(out, 0); /* no handlers, no attributes */
    attribute_end(out, start);
    out->failed |= instructions->failed;
    buffer_free(instructions);
}

static void move_members(struct buffer *members, uint16_t count, struct buffer *out)
{
    put_u16(out, count);
    buffer_append(out, members->bytes, members->size);
    out->failed |= members->failed;
    buffer_free(members);
}

void new_class_finish(struct new_class *class, const char *name, const char *super_name,
                      struct buffer *out)
{
    uint16_t this_index = add_class(&class->pool, utf8_of(name));
    uint16_t super_index = add_class(&class->pool, utf8_of(super_name));
    put_u32(out, CLASS_MAGIC);
    put_u32(out, VERSION_WITHOUT_FRAMES);
    additions_write(&class->pool, cursor_over("", 0), out);
    put_u16(out, ACCESS_PUBLIC);
    put_u16(out, this_index);
    put_u16(out, super_index);
    put_u16(out, 0); /* no interfaces */
    move_members(&class->fields, class->field_count, out);
    move_members(&class->methods, class->method_count, out);
    put_u16(out, 0); /* no attributes */
    out->failed |= class->pool.failed;
    intern_free(&class->pool.entries);
}
