#include "classfile/binder_class.h"

#include "classfile/code.h"

enum {
    CLASS_VERSION = 49,
    CODE_BYTES = 4
};

static void put_method(struct buffer *body, struct additions *pool, const char *name,
                       bool is_native)
{
    put_u16(body, ACCESS_PRIVATE | ACCESS_STATIC | (is_native ? ACCESS_NATIVE : 0));
    put_u16(body, add_utf8(pool, utf8_of(name)));
    put_u16(body, add_utf8(pool, utf8_of("()V")));
    put_u16(body, !is_native);
    if (is_native)
        return;
    size_t start = attribute_begin(body, add_utf8(pool, utf8_of("Code")));
    put_u32(body, 0); /* no stack, no locals */
    put_u32(body, CODE_BYTES);
    buffer_byte(body, OP_INVOKESTATIC);
    put_u16(body, add_method(pool, BINDER_CLASS, BINDER_NATIVE, "()V"));
    buffer_byte(body, OP_RETURN);
    put_u32(body, 0); /* no handlers, no attributes */
    attribute_end(body, start);
}

void binder_class_write(struct buffer *out)
{
    struct additions pool = {.first = 1};
    struct buffer body = {0};
    put_u16(&body, 0);
    put_u16(&body, add_class(&pool, utf8_of(BINDER_CLASS)));
    put_u16(&body, add_class(&pool, utf8_of("java/lang/Object")));
    put_u32(&body, 0); /* no interfaces, no fields */
    put_u16(&body, 2);
    put_method(&body, &pool, BINDER_NATIVE, true);
    put_method(&body, &pool, BINDER_CALLER, false);
    put_u16(&body, 0);

    put_u32(out, CLASS_MAGIC);
    put_u32(out, CLASS_VERSION);
    additions_write(&pool, cursor_over("", 0), out);
    buffer_append(out, body.bytes, body.size);
    out->failed |= body.failed || pool.failed;
    buffer_free(&body);
    intern_free(&pool.entries);
}
