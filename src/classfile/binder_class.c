#include "classfile/binder_class.h"

#include "classfile/new_class.h"

void binder_class_write(struct buffer *out)
{
    struct new_class class = NEW_CLASS;
    struct buffer code = {0};
    put_with_operand(&code, OP_INVOKESTATIC,
                     add_method(&class.pool, BINDER_CLASS, BINDER_NATIVE, "()V"));
    buffer_byte(&code, OP_RETURN);
    new_class_method(&class, ACCESS_PRIVATE | ACCESS_STATIC, BINDER_CALLER, "()V", 1);
    new_class_code(&class, 0, 0, &code);
    new_class_method(&class, ACCESS_PRIVATE | ACCESS_STATIC | ACCESS_NATIVE, BINDER_NATIVE, "()V",
                     0);
    new_class_finish(&class, BINDER_CLASS, "java/lang/Object", out);
}
