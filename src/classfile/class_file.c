#include "classfile/class_file.h"

enum {
    MAX_ANNOTATION_DEPTH = 32
};

struct attribute take_attribute(struct cursor *in)
{
    uint16_t name = take_u16(in);
    return (struct attribute){name, take_part(in, take_u32(in))};
}

struct attribute find_attribute(const struct class_file *file, struct cursor list, const char *name)
{
    for (uint32_t left = take_u16(&list); left && !list.failed; left--) {
        struct attribute attribute = take_attribute(&list);
        if (utf8_is(pool_utf8(&file->pool, attribute.name), name))
            return attribute;
    }
    return (struct attribute){.body = cursor_over(list.end, 0)};
}

static struct cursor take_attributes(const struct class_file *file, struct cursor *in)
{
    const uint8_t *start = in->at;
    for (uint32_t left = take_u16(in); left && !in->failed; left--)
        if (pool_tag(&file->pool, take_attribute(in).name) != CONSTANT_UTF8)
            in->failed = true;
    return cursor_over(start, (size_t)(in->at - start));
}

/* Fields have the same shape as methods. */
static struct class_method take_member(const struct class_file *file, struct cursor *in)
{
    struct class_method member = {.access = take_u16(in)};
    member.name = pool_utf8(&file->pool, take_u16(in));
    member.descriptor = pool_utf8(&file->pool, take_u16(in));
    member.attributes = take_attributes(file, in);
    member.code = find_attribute(file, member.attributes, "Code");
    in->failed |= !member.name.size || !member.descriptor.size;
    return member;
}

bool class_file_read(struct class_file *file, const void *bytes, size_t size)
{
    struct cursor in = cursor_over(bytes, size);
    *file = (struct class_file){.whole = in};
    if (take_u32(&in) != CLASS_MAGIC)
        return false;
    file->version = (uint16_t)take_u32(&in);
    uint16_t pool_count = take_u16(&in);
    file->pool_bytes = in;
    if (!pool_read(&file->pool, &in, pool_count))
        return false;
    file->pool_bytes.end = in.at;

    take_u16(&in); /* access */
    file->this_index = take_u16(&in);
    file->name = pool_class(&file->pool, file->this_index);
    uint16_t super_index = take_u16(&in);
    file->super_name = pool_class(&file->pool, super_index);
    if (!file->name.size || (super_index && !file->super_name.size))
        return false;
    file->interfaces = take_part(&in, 2 * (size_t)take_u16(&in));
    for (uint32_t fields = take_u16(&in); fields && !in.failed; fields--)
        take_member(file, &in);
    for (uint32_t methods = take_u16(&in); methods && !in.failed; methods--)
        if (!array_push(&file->methods, take_member(file, &in)))
            return false;
    file->attributes = take_attributes(file, &in);
    return !in.failed && !cursor_left(&in);
}

void class_file_free(struct class_file *file)
{
    pool_free(&file->pool);
    array_free(&file->methods);
}

/* Skips a count and that many values, each after its name if `named`. */
static void skip_values(struct cursor *in, bool named, int depth)
{
    in->failed |= depth > MAX_ANNOTATION_DEPTH;
    for (uint32_t left = take_u16(in); left && !in->failed; left--) {
        cursor_take(in, named ? 2 : 0);
        uint8_t tag = cursor_byte(in);
        cursor_take(in, tag == '[' ? 0 : tag == 'e' ? 4 : 2);
        if (tag == '[' || tag == '@')
            skip_values(in, tag == '@', depth + 1);
    }
}

void visit_annotations(const struct class_file *file, struct cursor attributes,
                       void (*visit)(void *context, struct utf8 type), void *context)
{
    static const char *const names[] = {"RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct cursor in = find_attribute(file, attributes, names[i]).body;
        for (uint32_t left = take_u16(&in); left && !in.failed; left--) {
            struct utf8 descriptor = pool_utf8(&file->pool, take_u16(&in));
            if (descriptor.size > 2)
                visit(context, (struct utf8){descriptor.bytes + 1, descriptor.size - 2});
            skip_values(&in, true, 0);
        }
    }
}
