#include "classfile/code.h"

/* By opcode, sixteen to a line. The sizes of switches and of `wide` vary. */
static const char fixed_sizes[] = "1111111111111111"
                                  "2323322222111111"
                                  "1111111111111111"
                                  "1111112222211111"
                                  "1111111111111111"
                                  "1111111111111111"
                                  "1111111111111111"
                                  "1111111111111111"
                                  "1111311111111111"
                                  "1111111113333333"
                                  "3333333332001111"
                                  "1133333335532311"
                                  "3311043355";

static bool names_local(uint8_t opcode)
{
    return (opcode >= OP_ILOAD && opcode <= OP_ALOAD) ||
           (opcode >= OP_ISTORE && opcode <= OP_ASTORE) || opcode == OP_IINC || opcode == OP_RET;
}

static int64_t switch_size(const uint8_t *instruction, uint32_t at, uint32_t left)
{
    uint32_t head = 1 + switch_padding(at) + (*instruction == OP_TABLESWITCH ? 12 : 8);
    if (head > left)
        return 0;
    int64_t last = (int32_t)u32_at(instruction + head - 4);
    if (*instruction == OP_LOOKUPSWITCH)
        return last < 0 ? 0 : head + 8 * last;
    int64_t first = (int32_t)u32_at(instruction + head - 8);
    return last < first ? 0 : head + 4 * (last - first + 1);
}

/* 0 for an instruction that is unknown or cut short. */
uint32_t instruction_size(const struct code *code, uint32_t at)
{
    const uint8_t *instruction = code->bytes + at;
    uint32_t left = code->size - at;
    int64_t size = *instruction <= OP_JSR_W ? fixed_sizes[*instruction] - '0' : 0;
    if (is_switch(*instruction))
        size = switch_size(instruction, at, left);
    else if (*instruction == OP_WIDE && left > 1 && names_local(instruction[1]))
        size = instruction[1] == OP_IINC ? 6 : 4;
    return size <= left ? (uint32_t)size : 0;
}

struct local_use {
    int32_t index; /* -1 for none */
    int32_t slots;
    bool stores;
};

/* Loads and stores come in the order int, long, float, double, reference. */
static struct local_use local_use(const uint8_t *instruction)
{
    bool wide = *instruction == OP_WIDE;
    uint8_t opcode = instruction[wide];
    bool stores = opcode >= OP_ISTORE && opcode <= OP_ASTORE_3;
    if (names_local(opcode)) {
        int type = opcode > OP_ASTORE ? 0 : opcode - (stores ? OP_ISTORE : OP_ILOAD);
        return (struct local_use){wide ? u16_at(instruction + 2) : instruction[1], 1 + type % 2,
                                  stores};
    }
    if (!stores && (opcode < OP_ILOAD_0 || opcode > OP_ALOAD_3))
        return (struct local_use){.index = -1};
    int position = opcode - (stores ? OP_ISTORE_0 : OP_ILOAD_0);
    return (struct local_use){position % 4, 1 + position / 4 % 2, stores};
}

int32_t stored_local(const uint8_t *instruction)
{
    struct local_use use = local_use(instruction);
    return use.stores ? use.index : -1;
}

static bool has_its_constant(const struct pool *pool, const uint8_t *instruction)
{
    uint8_t opcode = *instruction;
    if (opcode == OP_LDC)
        return pool_tag(pool, instruction[1]);
    bool has_one = opcode == OP_LDC_W || opcode == OP_LDC2_W ||
                   (opcode >= OP_GETSTATIC && opcode <= OP_NEW) || opcode == OP_ANEWARRAY ||
                   opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF || opcode == OP_MULTIANEWARRAY;
    return !has_one || pool_tag(pool, u16_at(instruction + 1));
}

bool code_read(struct code *code, const struct class_file *file, const struct class_method *method)
{
    struct cursor in = method->code.body;
    code->max_stack = take_u16(&in);
    code->max_locals = take_u16(&in);
    code->size = take_u32(&in);
    code->bytes = cursor_take(&in, code->size);
    code->handlers = take_part(&in, HANDLER_BYTES * (size_t)take_u16(&in));
    code->attributes = in;
    for (uint32_t left = take_u16(&in); left && !in.failed; left--)
        take_attribute(&in);
    if (in.failed || cursor_left(&in) || !code->size || code->size > CODE_MAX_BYTES)
        return false;

    for (uint32_t at = 0, size; at < code->size; at += size) {
        size = instruction_size(code, at);
        if (!size || !has_its_constant(&file->pool, code->bytes + at))
            return false;
        struct local_use use = local_use(code->bytes + at);
        if (use.index + use.slots > code->max_locals)
            return false;
    }
    return true;
}

void visit_jumps(const struct code *code, uint32_t at, jump_visitor *visit, void *context)
{
    uint8_t opcode = code->bytes[at];
    if ((opcode >= OP_IFEQ && opcode <= OP_JSR) || opcode == OP_IFNULL || opcode == OP_IFNONNULL) {
        visit(context, at, at + 1, 2);
    } else if (opcode == OP_GOTO_W || opcode == OP_JSR_W) {
        visit(context, at, at + 1, 4);
    } else if (is_switch(opcode)) {
        uint32_t operands = at + 1 + switch_padding(at), end = at + instruction_size(code, at);
        visit(context, at, operands, 4);
        for (uint32_t next = operands + 12; next < end; next += opcode == OP_TABLESWITCH ? 4 : 8)
            visit(context, at, next, 4);
    }
}

int64_t jump_target(const struct code *code, uint32_t at, uint32_t offset_at, int width)
{
    const uint8_t *offset = code->bytes + offset_at;
    return (int64_t)at + (width == 2 ? (int16_t)u16_at(offset) : (int32_t)u32_at(offset));
}
