#include "classfile/rewrite.h"
#include "classfile/code.h"
#include "classfile/probe_class.h"
#include "support/unit.h"

enum {
    OP_NOP = 0,
    OP_ACONST_NULL = 1,
    OP_ASTORE_0 = 75,
    OP_GOTO = 167,
    SUPER_CONSTRUCTOR = 6 /* in the pool of each class made here */
};

struct sketch {
    const char *name;
    const uint8_t *head; /* then nops, then a return */
    size_t head_size, nops;
    uint16_t locals;
    uint32_t constants;
};

#define HEAD(...)                                                                                  \
    .head = (const uint8_t[]){__VA_ARGS__}, .head_size = sizeof((const uint8_t[]){__VA_ARGS__})

static struct buffer class_with(struct sketch sketch)
{
    struct additions pool = {.first = 1};
    ck_assert_uint_eq(add_method(&pool, "Base", "<init>", "()V"), SUPER_CONSTRUCTOR);
    for (uint32_t i = 0; i < sketch.constants; i++)
        add_integer(&pool, i);
    struct buffer body = {0}, out = {0};
    put_u16(&body, ACCESS_PUBLIC);
    put_u16(&body, add_class(&pool, utf8_of("Sketch")));
    put_u16(&body, add_class(&pool, utf8_of("Base")));
    put_u32(&body, 0);
    put_u16(&body, 1);
    put_u16(&body, ACCESS_PUBLIC);
    put_u16(&body, add_utf8(&pool, utf8_of(sketch.name ? sketch.name : "run")));
    put_u16(&body, add_utf8(&pool, utf8_of("()V")));
    put_u16(&body, 1);
    size_t start = attribute_begin(&body, add_utf8(&pool, utf8_of("Code")));
    put_u16(&body, 2);
    put_u16(&body, 1 + sketch.locals);
    put_u32(&body, (uint32_t)(sketch.head_size + sketch.nops + 1));
    buffer_append(&body, sketch.head, sketch.head_size);
    for (size_t i = 0; i < sketch.nops; i++)
        buffer_byte(&body, OP_NOP);
    buffer_byte(&body, OP_RETURN);
    put_u32(&body, 0);
    attribute_end(&body, start);
    put_u16(&body, 0);

    put_u32(&out, CLASS_MAGIC);
    put_u32(&out, 49);
    additions_write(&pool, cursor_over("", 0), &out);
    buffer_append(&out, body.bytes, body.size);
    ck_assert(!pool.failed);
    buffer_free(&body);
    intern_free(&pool.entries);
    return out;
}

/* Replaces the bytes with the rewritten class, if there is one. */
static enum refusal rewrite(struct buffer *bytes)
{
    struct class_file file;
    ck_assert(class_file_read(&file, bytes->bytes, bytes->size));
    struct probe_request request = {.site = 7};
    struct buffer out = {0};
    bool changed = class_rewrite(&file, &request, &out);
    ck_assert_int_eq(changed, !request.refusal);
    class_file_free(&file);
    if (changed) {
        buffer_free(bytes);
        *bytes = out;
    }
    return request.refusal;
}

static enum refusal refusal_of(struct sketch sketch)
{
    struct buffer bytes = class_with(sketch);
    enum refusal refusal = rewrite(&bytes);
    buffer_free(&bytes);
    return refusal;
}

TEST(methods_at_the_limits_are_left_alone)
{
    ck_assert_int_eq(refusal_of((struct sketch){.nops = 65500}), REFUSAL_NONE);
    ck_assert_int_eq(refusal_of((struct sketch){.nops = 65530}), REFUSAL_TOO_LARGE);
    ck_assert_int_eq(refusal_of((struct sketch){.nops = 7995}), REFUSAL_WOULD_NOT_COMPILE);
    ck_assert_int_eq(refusal_of((struct sketch){.locals = 300}), REFUSAL_NONE);
    ck_assert_int_eq(refusal_of((struct sketch){.locals = 65534}), REFUSAL_TOO_LARGE);
    ck_assert_int_eq(refusal_of((struct sketch){.constants = 65520}), REFUSAL_POOL_FULL);
    struct sketch longest_jump = {HEAD(OP_GOTO, 0x7f, 0xff, OP_RETURN), .nops = 32800};
    ck_assert_int_eq(refusal_of(longest_jump), REFUSAL_TOO_LARGE);
}

TEST(malformed_code_is_refused)
{
    const struct sketch sketches[] = {
        {HEAD(OP_GOTO, 0, 1)},
        {HEAD(OP_GOTO, 0, 4)},
        {HEAD(OP_GOTO, 0xff, 0)},
        {HEAD(OP_ILOAD_1)},
        {HEAD(OP_LDC, 200)},
        {HEAD(OP_SIPUSH)},
        {HEAD(254)},
        {HEAD(OP_TABLESWITCH, 0, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0, 0x7f, 0xff, 0xff, 0xff)},
    };
    for (size_t i = 0; i < COUNT_OF(sketches); i++)
        ck_assert_msg(refusal_of(sketches[i]) == REFUSAL_MALFORMED, "sketch %zu", i);
}

TEST(a_constructor_that_hides_its_object_is_left_alone)
{
    struct sketch plain = {"<init>", HEAD(OP_ALOAD_0, OP_INVOKESPECIAL, 0, SUPER_CONSTRUCTOR)};
    struct sketch odd = {"<init>", HEAD(OP_ALOAD_0, OP_ACONST_NULL, OP_ASTORE_0, OP_INVOKESPECIAL,
                                        0, SUPER_CONSTRUCTOR)};
    ck_assert_int_eq(refusal_of(plain), REFUSAL_NONE);
    ck_assert_int_eq(refusal_of(odd), REFUSAL_ODD_CONSTRUCTOR);
}

TEST(probes_are_never_added_twice)
{
    struct buffer bytes = class_with((struct sketch){0});
    ck_assert_int_eq(rewrite(&bytes), REFUSAL_NONE);
    ck_assert_int_eq(rewrite(&bytes), REFUSAL_HAS_PROBES);
    buffer_free(&bytes);
}

TEST(a_class_cut_short_or_with_more_bytes_is_not_read)
{
    struct buffer bytes = {0};
    probe_class_write(true, &bytes);
    size_t whole = bytes.size;
    buffer_byte(&bytes, 0);
    for (size_t size = 0; size <= bytes.size; size++) {
        struct class_file file;
        ck_assert_int_eq(class_file_read(&file, bytes.bytes, size), size == whole);
        class_file_free(&file);
    }
    buffer_free(&bytes);
}
