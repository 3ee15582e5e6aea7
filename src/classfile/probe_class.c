#include "classfile/probe_class.h"

#include "classfile/code.h"

enum {
    VERSION_WITHOUT_FRAMES = 49,
    MAX_STACK = 6,
    /* With the larger frame, `enter` overflows the stack before the probe at the exit would. */
    ENTER_LOCALS = 24,
    OTHER_LOCALS = 2
};

const struct probe_method probe_methods[PROBE_COUNT] = {
    [PROBE_ENTER] = {"enter", "(I)I", "(IJ)I"},
    [PROBE_EXIT] = {"exit", "(I)V", "(IJ)V"},
    [PROBE_THREW] = {"threw", "(Ljava/lang/Throwable;I)V", "(Ljava/lang/Throwable;IJ)V"},
    [PROBE_DELEGATE] = {"delegate", "(II)V", "(IIJ)V"},
};

struct writer {
    struct additions pool;
    struct buffer body;
    bool with_virtual_threads;
};

static void put_instruction(struct buffer *code, uint8_t opcode, uint16_t operand)
{
    buffer_byte(code, opcode);
    put_u16(code, operand);
}

/* (thread instanceof VirtualThread ? 1 : 0) * thread.threadId() */
static void put_virtual_id(struct writer *writer, struct buffer *code)
{
    if (!writer->with_virtual_threads) {
        buffer_byte(code, OP_LCONST_0);
        return;
    }
    struct additions *pool = &writer->pool;
    uint16_t current =
        add_method(pool, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;");
    put_instruction(code, OP_INVOKESTATIC, current);
    put_instruction(code, OP_INSTANCEOF, add_class(pool, utf8_of("java/lang/VirtualThread")));
    buffer_byte(code, OP_I2L);
    put_instruction(code, OP_INVOKESTATIC, current);
    put_instruction(code, OP_INVOKEVIRTUAL,
                    add_method(pool, "java/lang/Thread", "threadId", "()J"));
    buffer_byte(code, OP_LMUL);
}

static void put_instructions(struct writer *writer, enum probe probe, struct buffer *code)
{
    bool has_two_arguments = probe == PROBE_THREW || probe == PROBE_DELEGATE;
    if (probe != PROBE_ENTER) {
        buffer_byte(code, has_two_arguments ? OP_ILOAD_1 : OP_ILOAD_0);
        put_instruction(code, OP_IFNE, 4);
        buffer_byte(code, OP_RETURN);
    }
    buffer_byte(code, probe == PROBE_THREW ? OP_ALOAD_0 : OP_ILOAD_0);
    if (has_two_arguments)
        buffer_byte(code, OP_ILOAD_1);
    put_virtual_id(writer, code);
    put_instruction(code, OP_INVOKESTATIC,
                    add_method(&writer->pool, PROBE_CLASS, probe_methods[probe].name,
                               probe_methods[probe].native_descriptor));
    buffer_byte(code, probe == PROBE_ENTER ? OP_IRETURN : OP_RETURN);
}

static void put_text(struct writer *writer, const char *text)
{
    put_u16(&writer->body, add_utf8(&writer->pool, utf8_of(text)));
}

static void put_code(struct writer *writer, enum probe probe)
{
    struct buffer code = {0}, *out = &writer->body;
    put_instructions(writer, probe, &code);
    size_t start = attribute_begin(out, add_utf8(&writer->pool, utf8_of("Code")));
    put_u16(out, MAX_STACK);
    put_u16(out, probe == PROBE_ENTER ? ENTER_LOCALS : OTHER_LOCALS);
    put_u32(out, (uint32_t)code.size);
    buffer_append(out, code.bytes, code.size);
    put_u32(out, 0); /* no handlers, no attributes */
    attribute_end(out, start);
    out->failed |= code.failed;
    buffer_free(&code);
}

/* Hidden from stack traces, and inlined. Each JDK ignores the names that it does not know. */
static void put_annotations(struct writer *writer)
{
    static const char *const types[] = {
        "Ljdk/internal/vm/annotation/Hidden;", "Ljava/lang/invoke/LambdaForm$Hidden;",
        "Ljdk/internal/vm/annotation/ForceInline;", "Ljava/lang/invoke/ForceInline;"};
    struct buffer *out = &writer->body;
    size_t start =
        attribute_begin(out, add_utf8(&writer->pool, utf8_of("RuntimeVisibleAnnotations")));
    put_u16(out, COUNT_OF(types));
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        put_text(writer, types[i]);
        put_u16(out, 0);
    }
    attribute_end(out, start);
}

static void put_method(struct writer *writer, enum probe probe, bool is_native)
{
    const struct probe_method *method = &probe_methods[probe];
    put_u16(&writer->body,
            ACCESS_STATIC | (is_native ? ACCESS_PRIVATE | ACCESS_NATIVE : ACCESS_PUBLIC));
    put_text(writer, method->name);
    put_text(writer, is_native ? method->native_descriptor : method->descriptor);
    put_u16(&writer->body, is_native ? 1 : 2);
    put_annotations(writer);
    if (!is_native)
        put_code(writer, probe);
}

static void put_class(struct writer *writer, const char *name, const char *super_name,
                      uint32_t probe_count, struct buffer *out)
{
    struct buffer *body = &writer->body;
    put_u16(body, ACCESS_PUBLIC);
    put_u16(body, add_class(&writer->pool, utf8_of(name)));
    put_u16(body, add_class(&writer->pool, utf8_of(super_name)));
    put_u32(body, 0); /* no interfaces, no fields */
    put_u16(body, 2 * probe_count);
    for (enum probe probe = 0; probe < probe_count; probe++) {
        put_method(writer, probe, false);
        put_method(writer, probe, true);
    }
    put_u16(body, 0);

    put_u32(out, CLASS_MAGIC);
    put_u32(out, VERSION_WITHOUT_FRAMES);
    additions_write(&writer->pool, cursor_over("", 0), out);
    buffer_append(out, body->bytes, body->size);
    out->failed |= body->failed || writer->pool.failed;
    buffer_free(body);
    intern_free(&writer->pool.entries);
}

void probe_class_write(bool with_virtual_threads, struct buffer *out)
{
    struct writer writer = {.pool.first = 1, .with_virtual_threads = with_virtual_threads};
    put_class(&writer, PROBE_CLASS, "java/lang/Object", PROBE_COUNT, out);
}

void probe_binder_write(struct buffer *out)
{
    put_class(&(struct writer){.pool.first = 1}, PROBE_BINDER_CLASS, PROBE_CLASS, 0, out);
}
