/* A method's Code attribute and the instructions in it. */
#pragma once

#include "classfile/class_file.h"

enum opcode {
    OP_ICONST_0 = 3,
    OP_ICONST_1,
    OP_LCONST_0 = 9,
    OP_SIPUSH = 17,
    OP_LDC,
    OP_LDC_W,
    OP_LDC2_W,
    OP_ILOAD,
    OP_ALOAD = 25,
    OP_ILOAD_0,
    OP_ILOAD_1,
    OP_ALOAD_0 = 42,
    OP_ALOAD_1,
    OP_ALOAD_3 = 45,
    OP_BALOAD = 51,
    OP_ISTORE = 54,
    OP_ASTORE = 58,
    OP_ISTORE_0,
    OP_ASTORE_1 = 76,
    OP_ASTORE_3 = 78,
    OP_DUP = 89,
    OP_LMUL = 105,
    OP_IINC = 132,
    OP_I2L,
    OP_IFEQ = 153,
    OP_IFNE,
    OP_IF_ICMPGE = 162,
    OP_JSR = 168,
    OP_RET,
    OP_TABLESWITCH,
    OP_LOOKUPSWITCH,
    OP_IRETURN,
    OP_RETURN = 177,
    OP_GETSTATIC,
    OP_INVOKEVIRTUAL = 182,
    OP_INVOKESPECIAL,
    OP_INVOKESTATIC,
    OP_INVOKEINTERFACE,
    OP_INVOKEDYNAMIC,
    OP_NEW,
    OP_ANEWARRAY = 189,
    OP_ARRAYLENGTH,
    OP_ATHROW,
    OP_CHECKCAST,
    OP_INSTANCEOF,
    OP_WIDE = 196,
    OP_MULTIANEWARRAY,
    OP_IFNULL,
    OP_IFNONNULL,
    OP_GOTO_W,
    OP_JSR_W
};

enum {
    CODE_MAX_BYTES = 65535,
    HANDLER_BYTES = 8 /* start, end, target, class */
};

struct code {
    uint16_t max_stack, max_locals;
    const uint8_t *bytes;
    uint32_t size;
    struct cursor handlers, attributes;
};

/* True when every instruction is known and whole, and its constant and its local variable exist.
 * Jumps are not checked. The functions below need code that was read by this one. */
bool code_read(struct code *code, const struct class_file *file, const struct class_method *method);

uint32_t instruction_size(const struct code *code, uint32_t at);
/* The local variable that the instruction stores into, or -1. */
int32_t stored_local(const uint8_t *instruction);

/* Passes the place, within the code, of each jump offset of an instruction, and its width. */
typedef void jump_visitor(void *context, uint32_t instruction_at, uint32_t offset_at, int width);
void visit_jumps(const struct code *code, uint32_t at, jump_visitor *visit, void *context);
int64_t jump_target(const struct code *code, uint32_t at, uint32_t offset_at, int width);

static inline bool is_switch(uint8_t opcode)
{
    return opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH;
}

/* A switch's operands start at a multiple of four. */
static inline uint32_t switch_padding(uint32_t at)
{
    return 3 - at % 4;
}
