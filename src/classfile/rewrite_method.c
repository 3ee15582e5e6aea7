#include "classfile/rewrite_method.h"

enum {
    HUGE_METHOD_BYTES = 8000, /* HotSpot compiles nothing larger */
    PROBE_STACK_SLOTS = 3
};

static void put_token(struct method_rewriter *rewriter, uint8_t opcode)
{
    struct buffer *out = &rewriter->instructions;
    uint16_t slot = rewriter->code.max_locals;
    if (slot > UINT8_MAX) {
        buffer_byte(out, OP_WIDE);
        buffer_byte(out, opcode);
        put_u16(out, slot);
    } else {
        buffer_byte(out, opcode);
        buffer_byte(out, (uint8_t)slot);
    }
}

static void put_probe(struct method_rewriter *rewriter, enum probe probe)
{
    struct class_rewriter *owner = rewriter->owner;
    if (!owner->probes[probe])
        owner->probes[probe] = add_method(&owner->pool, PROBE_CLASS, probe_methods[probe].name,
                                          probe_methods[probe].descriptor);
    if (probe != PROBE_ENTER)
        put_token(rewriter, OP_ILOAD);
    buffer_byte(&rewriter->instructions, OP_INVOKESTATIC);
    put_u16(&rewriter->instructions, owner->probes[probe]);
}

static void put_entry(struct method_rewriter *rewriter, uint32_t site)
{
    bool is_short = site <= INT16_MAX;
    buffer_byte(&rewriter->instructions, is_short ? OP_SIPUSH : OP_LDC_W);
    put_u16(&rewriter->instructions, is_short ? site : add_integer(&rewriter->owner->pool, site));
    put_probe(rewriter, PROBE_ENTER);
    put_token(rewriter, OP_ISTORE);
}

/* No handler may cover this call, so probes before and after it tell whether it threw. */
static enum delegation watched_delegation(const struct method_rewriter *rewriter, uint32_t at)
{
    if (rewriter->phases[at] != PHASE_DELEGATION)
        return DELEGATION_NONE;
    const struct class_file *file = rewriter->owner->file;
    struct utf8 holder = pool_method(&file->pool, u16_at(rewriter->code.bytes + at + 1)).holder;
    if (utf8_is(holder, "java/lang/Object") || utf8_is(holder, "java/lang/Record"))
        return DELEGATION_NONE;
    return utf8_equal(holder, file->name) ? DELEGATION_THIS : DELEGATION_SUPER;
}

static void put_delegation(struct method_rewriter *rewriter, enum delegation delegation)
{
    buffer_byte(&rewriter->instructions, (uint8_t)(OP_ICONST_0 + delegation));
    put_probe(rewriter, PROBE_DELEGATE);
}

/* Jumps keep their old offsets for now. */
static void put_instruction(struct method_rewriter *rewriter, uint32_t at, uint32_t size)
{
    struct buffer *out = &rewriter->instructions;
    const uint8_t *instruction = rewriter->code.bytes + at;
    enum delegation delegation = watched_delegation(rewriter, at);
    if (delegation)
        put_delegation(rewriter, delegation);
    if (*instruction >= OP_IRETURN && *instruction <= OP_RETURN)
        put_probe(rewriter, PROBE_EXIT);
    uint32_t operands = 1, padding = switch_padding((uint32_t)out->size);
    buffer_byte(out, *instruction);
    if (is_switch(*instruction)) {
        buffer_append(out, "\0\0\0", padding);
        operands += switch_padding(at);
    }
    buffer_append(out, instruction + operands, size - operands);
    if (delegation)
        put_delegation(rewriter, DELEGATION_NONE);
}

static void patch_jump(void *context, uint32_t at, uint32_t offset_at, int width)
{
    struct method_rewriter *rewriter = context;
    uint32_t from = rewriter->moved[at], place = from + offset_at - at;
    if (is_switch(rewriter->code.bytes[at]))
        place += switch_padding(from) - switch_padding(at);
    int64_t target = jump_target(&rewriter->code, at, offset_at, width);
    int32_t offset = (int32_t)moved_target(rewriter, target) - (int32_t)from;
    if (width == 2 && (offset < INT16_MIN || offset > INT16_MAX))
        refuse(rewriter, REFUSAL_TOO_LARGE);
    for (int i = 0; i < width; i++)
        rewriter->instructions.bytes[place + width - 1 - i] = (uint8_t)((uint32_t)offset >> 8 * i);
}

static void put_instructions(struct method_rewriter *rewriter, uint32_t site)
{
    const struct code *code = &rewriter->code;
    struct buffer *out = &rewriter->instructions;
    bool has_phase[PHASE_DELEGATION + 1] = {false};
    put_entry(rewriter, site);
    for (uint32_t at = 0, size; at < code->size; at += size) {
        size = instruction_size(code, at);
        rewriter->moved[at] = (uint32_t)out->size;
        has_phase[rewriter->phases[at]] = true;
        put_instruction(rewriter, at, size);
    }
    rewriter->moved[code->size] = (uint32_t)out->size;
    for (enum phase phase = PHASE_BODY; phase <= PHASE_PROLOGUE; phase++) {
        if (!has_phase[phase])
            continue;
        rewriter->handler_at[phase] = (uint32_t)out->size;
        buffer_byte(out, OP_DUP);
        put_probe(rewriter, PROBE_THREW);
        buffer_byte(out, OP_ATHROW);
    }

    if (out->failed)
        refuse(rewriter, REFUSAL_NO_MEMORY);
    if (out->size > CODE_MAX_BYTES)
        refuse(rewriter, REFUSAL_TOO_LARGE);
    if (out->size > HUGE_METHOD_BYTES && code->size <= HUGE_METHOD_BYTES)
        refuse(rewriter, REFUSAL_WOULD_NOT_COMPILE);
    for (uint32_t at = 0; at < code->size && !rewriter->refusal; at += instruction_size(code, at))
        visit_jumps(code, at, patch_jump, rewriter);
}

/* Another agent may have kept our output, and hand it back as a class's new definition. */
static bool has_probes(const struct class_file *file, const struct code *code)
{
    for (uint32_t at = 0; at < code->size; at += instruction_size(code, at))
        if (code->bytes[at] == OP_INVOKESTATIC &&
            utf8_is(pool_method(&file->pool, u16_at(code->bytes + at + 1)).holder, PROBE_CLASS))
            return true;
    return false;
}

static enum refusal prepare(struct method_rewriter *rewriter)
{
    const struct class_file *file = rewriter->owner->file;
    struct code *code = &rewriter->code;
    if (!code_read(code, file, rewriter->method))
        return REFUSAL_MALFORMED;
    if (code->max_locals == UINT16_MAX || code->max_stack > UINT16_MAX - PROBE_STACK_SLOTS)
        return REFUSAL_TOO_LARGE;
    if (has_probes(file, code))
        return REFUSAL_HAS_PROBES;
    rewriter->phases = calloc(code->size + 1, sizeof *rewriter->phases);
    rewriter->moved = calloc(code->size + 1, sizeof *rewriter->moved);
    if (!rewriter->phases || !rewriter->moved)
        return REFUSAL_NO_MEMORY;
    if (utf8_is(rewriter->method->name, "<init>") && file->super_name.size &&
        !constructor_phases(file, rewriter->method, code, &rewriter->owner->pool, rewriter->phases))
        return REFUSAL_ODD_CONSTRUCTOR;
    return REFUSAL_NONE;
}

enum refusal method_rewrite(struct class_rewriter *owner, const struct class_method *method,
                            uint32_t site, struct buffer *out)
{
    struct method_rewriter rewriter = {.owner = owner, .method = method};
    rewriter.refusal = prepare(&rewriter);
    if (!rewriter.refusal)
        put_instructions(&rewriter, site);
    if (!rewriter.refusal) {
        size_t start = attribute_begin(out, method->code.name);
        put_u16(out, rewriter.code.max_stack + PROBE_STACK_SLOTS);
        put_u16(out, rewriter.code.max_locals + 1);
        put_u32(out, (uint32_t)rewriter.instructions.size);
        buffer_append(out, rewriter.instructions.bytes, rewriter.instructions.size);
        put_handlers(&rewriter, out);
        put_code_attributes(&rewriter, out);
        attribute_end(out, start);
    }
    free(rewriter.phases);
    free(rewriter.moved);
    buffer_free(&rewriter.instructions);
    return rewriter.refusal;
}
