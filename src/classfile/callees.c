#include "classfile/callees.h"

#include "classfile/code.h"

enum {
    HANDLE_INVOKE_VIRTUAL = 5,
    HANDLE_INVOKE_INTERFACE = 9
};

struct search {
    const struct class_file *file;
    callee_visitor *visit;
    void *context;
    uint8_t used_bootstraps[(UINT16_MAX + 1) / 8];
};

static void visit_constant(struct search *search, uint16_t index, bool is_virtual)
{
    struct method_name callee = pool_method(&search->file->pool, index);
    if (callee.name.size)
        search->visit(search->context, callee, is_virtual);
}

/* A lambda's body is a method handle among the arguments of its bootstrap method. */
static void visit_bootstraps(struct search *search)
{
    const struct pool *pool = &search->file->pool;
    struct cursor in =
        find_attribute(search->file, search->file->attributes, "BootstrapMethods").body;
    for (uint32_t i = 0, count = take_u16(&in); i < count && !in.failed; i++) {
        take_u16(&in);
        struct cursor arguments = take_part(&in, 2 * (size_t)take_u16(&in));
        while (search->used_bootstraps[i / 8] >> i % 8 & 1 && cursor_left(&arguments)) {
            uint16_t index = take_u16(&arguments);
            if (pool_tag(pool, index) != CONSTANT_METHOD_HANDLE)
                continue;
            uint8_t kind = pool->entries[index][1];
            visit_constant(search, u16_at(pool->entries[index] + 2),
                           kind == HANDLE_INVOKE_VIRTUAL || kind == HANDLE_INVOKE_INTERFACE);
        }
    }
}

void visit_callees(const struct class_file *file, const struct class_method *method,
                   callee_visitor *visit, void *context)
{
    struct code code;
    if (!code_read(&code, file, method))
        return;
    struct search search = {.file = file, .visit = visit, .context = context};
    bool has_dynamic_call = false;
    for (uint32_t at = 0; at < code.size; at += instruction_size(&code, at)) {
        uint8_t opcode = code.bytes[at];
        if (opcode < OP_INVOKEVIRTUAL || opcode > OP_INVOKEDYNAMIC)
            continue;
        uint16_t index = u16_at(code.bytes + at + 1);
        visit_constant(&search, index, opcode == OP_INVOKEVIRTUAL || opcode == OP_INVOKEINTERFACE);
        if (pool_tag(&file->pool, index) == CONSTANT_INVOKE_DYNAMIC) {
            uint16_t bootstrap = u16_at(file->pool.entries[index] + 1);
            search.used_bootstraps[bootstrap / 8] |= 1 << bootstrap % 8;
            has_dynamic_call = true;
        }
    }
    if (has_dynamic_call)
        visit_bootstraps(&search);
}
