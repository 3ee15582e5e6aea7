#include "classfile/probe_class.h"

#include "classfile/new_class.h"

enum {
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

/* (thread instanceof VirtualThread ? 1 : 0) * thread.threadId() */
static void put_virtual_id(struct additions *pool, struct buffer *code)
{
    uint16_t current =
        add_method(pool, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;");
    put_with_operand(code, OP_INVOKESTATIC, current);
    put_with_operand(code, OP_INSTANCEOF, add_class(pool, utf8_of("java/lang/VirtualThread")));
    buffer_byte(code, OP_I2L);
    put_with_operand(code, OP_INVOKESTATIC, current);
    put_with_operand(code, OP_INVOKEVIRTUAL,
                     add_method(pool, "java/lang/Thread", "threadId", "()J"));
    buffer_byte(code, OP_LMUL);
}

/* if (skipped != null && site < skipped.length && skipped[site]) return 0; */
static void put_skipping(struct additions *pool, struct buffer *code)
{
    /* Each line ends in a jump past the last. */
    // clang-format off
    static const uint8_t test[] = {
        OP_ASTORE_1, OP_ALOAD_1, OP_IFNULL, 0, 17,
        OP_ILOAD_0, OP_ALOAD_1, OP_ARRAYLENGTH, OP_IF_ICMPGE, 0, 11,
        OP_ALOAD_1, OP_ILOAD_0, OP_BALOAD, OP_IFEQ, 0, 5,
        OP_ICONST_0, OP_IRETURN};
    // clang-format on
    put_with_operand(code, OP_GETSTATIC,
                     add_field(pool, PROBE_CLASS, PROBE_SKIPPED, PROBE_SKIPPED_TYPE));
    buffer_append(code, test, sizeof test);
}

static void put_code(struct new_class *class, enum probe probe, bool with_virtual_threads)
{
    struct buffer code = {0};
    bool has_two_arguments = probe == PROBE_THREW || probe == PROBE_DELEGATE;
    if (probe == PROBE_ENTER) {
        put_skipping(&class->pool, &code);
    } else {
        buffer_byte(&code, has_two_arguments ? OP_ILOAD_1 : OP_ILOAD_0);
        put_with_operand(&code, OP_IFNE, 4);
        buffer_byte(&code, OP_RETURN);
    }
    buffer_byte(&code, probe == PROBE_THREW ? OP_ALOAD_0 : OP_ILOAD_0);
    if (has_two_arguments)
        buffer_byte(&code, OP_ILOAD_1);
    if (with_virtual_threads)
        put_virtual_id(&class->pool, &code);
    else
        buffer_byte(&code, OP_LCONST_0);
    put_with_operand(&code, OP_INVOKESTATIC,
                     add_method(&class->pool, PROBE_CLASS, probe_methods[probe].name,
                                probe_methods[probe].native_descriptor));
    buffer_byte(&code, probe == PROBE_ENTER ? OP_IRETURN : OP_RETURN);
    new_class_code(class, MAX_STACK, probe == PROBE_ENTER ? ENTER_LOCALS : OTHER_LOCALS, &code);
}

/* Hidden from stack traces, and inlined. Each JDK ignores the names that it does not know. */
static void put_annotations(struct new_class *class)
{
    static const char *const types[] = {
        "Ljdk/internal/vm/annotation/Hidden;", "Ljava/lang/invoke/LambdaForm$Hidden;",
        "Ljdk/internal/vm/annotation/ForceInline;", "Ljava/lang/invoke/ForceInline;"};
    struct buffer *out = &class->methods;
    size_t start =
        attribute_begin(out, add_utf8(&class->pool, utf8_of("RuntimeVisibleAnnotations")));
    put_u16(out, COUNT_OF(types));
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        put_u16(out, add_utf8(&class->pool, utf8_of(types[i])));
        put_u16(out, 0);
    }
    attribute_end(out, start);
}

void probe_class_write(bool with_virtual_threads, struct buffer *out)
{
    struct new_class class = NEW_CLASS;
    new_class_field(&class, ACCESS_PRIVATE | ACCESS_STATIC | ACCESS_VOLATILE, PROBE_SKIPPED,
                    PROBE_SKIPPED_TYPE);
    for (enum probe probe = 0; probe < PROBE_COUNT; probe++) {
        const struct probe_method *method = &probe_methods[probe];
        new_class_method(&class, ACCESS_PUBLIC | ACCESS_STATIC, method->name, method->descriptor,
                         2);
        put_annotations(&class);
        put_code(&class, probe, with_virtual_threads);
        new_class_method(&class, ACCESS_PRIVATE | ACCESS_STATIC | ACCESS_NATIVE, method->name,
                         method->native_descriptor, 1);
        put_annotations(&class);
    }
    new_class_finish(&class, PROBE_CLASS, "java/lang/Object", out);
}

void probe_binder_write(struct buffer *out)
{
    new_class_finish(&(struct new_class)NEW_CLASS, PROBE_BINDER_CLASS, PROBE_CLASS, out);
}
