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

/* Of the next bootstrap method. */
static struct cursor take_arguments(struct cursor *in)
{
    take_u16(in);
    return take_part(in, 2 * (size_t)take_u16(in));
}

/* A lambda's body is a method handle among the arguments of its bootstrap method. */
static void visit_bootstraps(struct search *search)
{
    const struct pool *pool = &search->file->pool;
    struct cursor in =
        find_attribute(search->file, search->file->attributes, "BootstrapMethods").body;
    for (uint32_t i = 0, count = take_u16(&in); i < count && !in.failed; i++) {
        struct cursor arguments = take_arguments(&in);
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

/* The call site names the method and returns its interface. The first two arguments of the
 * bootstrap method are that method's type and the body. */
void visit_lambdas(const struct class_file *file,
                   void (*visit)(void *context, struct method_name implemented,
                                 struct method_name body),
                   void *context)
{
    const struct pool *pool = &file->pool;
    struct cursor in = find_attribute(file, file->attributes, "BootstrapMethods").body;
    ARRAY(struct cursor) bootstraps = {0};
    for (uint32_t left = take_u16(&in); left && !in.failed; left--)
        in.failed |= !array_push(&bootstraps, take_arguments(&in));
    for (uint32_t index = 1; bootstraps.count && index < pool->count; index++) {
        const uint8_t *site = pool->entries[index];
        if (pool_tag(pool, index) != CONSTANT_INVOKE_DYNAMIC ||
            u16_at(site + 1) >= bootstraps.count)
            continue;
        struct cursor arguments = bootstraps.items[u16_at(site + 1)];
        uint16_t type = take_u16(&arguments), handle = take_u16(&arguments);
        const uint8_t *name_and_type = pool->entries[u16_at(site + 3)];
        struct utf8 factory = pool_utf8(pool, u16_at(name_and_type + 3));
        const char *result = memmem(factory.bytes, factory.size ? factory.size - 1 : 0, ")L", 2);
        if (!result || pool_tag(pool, type) != CONSTANT_METHOD_TYPE ||
            pool_tag(pool, handle) != CONSTANT_METHOD_HANDLE)
            continue;
        struct method_name implemented = {
            {result + 2, (size_t)(factory.bytes + factory.size - result) - 3},
            pool_utf8(pool, u16_at(name_and_type + 1)),
            pool_utf8(pool, u16_at(pool->entries[type] + 1))};
        visit(context, implemented, pool_method(pool, u16_at(pool->entries[handle] + 2)));
    }
    array_free(&bootstraps);
}
