/* Writes a small class of our own. Its version is one that needs no frames for the verifier. */
#pragma once

#include "classfile/code.h"

/* Start with NEW_CLASS. */
struct new_class {
    struct additions pool;
    struct buffer fields, methods;
    uint16_t field_count, method_count;
};

#define NEW_CLASS                                                                                  \
    {                                                                                              \
        .pool.first = 1                                                                            \
    }

void new_class_field(struct new_class *class, uint16_t access, const char *name,
                     const char *descriptor);
/* The caller then appends that many attributes to `methods`. */
void new_class_method(struct new_class *class, uint16_t access, const char *name,
                      const char *descriptor, uint16_t attribute_count);
/* Appends a Code attribute without handlers, and frees `instructions`. */
void new_class_code(struct new_class *class, uint16_t max_stack, uint16_t max_locals,
                    struct buffer *instructions);
/* Writes it as a public class, and frees it. */
void new_class_finish(struct new_class *class, const char *name, const char *super_name,
                      struct buffer *out);

static inline void put_with_operand(struct buffer *instructions, uint8_t opcode, uint16_t operand)
{
    buffer_byte(instructions, opcode);
    put_u16(instructions, operand);
}
