#include "model/functions.h"

#include "base/mutf8.h"
#include "model/memory.h"
#include "model/stable_name.h"

#include <libiberty/demangle.h>
#include <string.h>

/* A function is known by these numbers. */
struct function_key {
    uint32_t name, line, kind;
};

static uint32_t add_keyed(struct functions *functions, uint32_t name, struct function function)
{
    bool kind_matters = function.kind >= FRAME_KIND_COUNT || functions->naming.split_tiers;
    struct function_key key = {name, function.line, kind_matters ? function.kind : 0};
    uint32_t id = intern_add(&functions->keys, &key, sizeof key);
    must(name && id);
    if (id >= functions->list.count) {
        array_extend(&functions->list, id + 1);
        function.name = intern_get(&functions->names, name);
        functions->list.items[id] = function;
    }
    return id;
}

uint32_t functions_add(struct functions *functions, struct function function)
{
    return add_keyed(functions, intern_add(&functions->names, function.name, strlen(function.name)),
                     function);
}

static void append_java_name(struct functions *functions, const char *name)
{
    if (functions->naming.stable)
        stable_name_append(&functions->name, name);
    else
        buffer_text(&functions->name, name);
}

/* Without parameters, as Java methods are, so that overloads and clones are one function. */
static void append_symbol(struct functions *functions, const char *symbol)
{
    char *plain = symbol[0] == '_' ? cplus_demangle(symbol, DMGL_AUTO | DMGL_ANSI) : NULL;
    if (plain)
        mutf8_append(&functions->name, plain, strlen(plain));
    else if (strchr(symbol, '$'))
        append_java_name(functions, symbol);
    else
        buffer_text(&functions->name, *symbol ? symbol : "[unknown]");
    free(plain);
}

static uint32_t add_named(struct functions *functions, struct function function)
{
    function.name = buffer_string(&functions->name);
    must(!functions->name.failed);
    return functions_add(functions, function);
}

uint32_t functions_add_class(struct functions *functions, const char *name)
{
    functions->name.size = 0;
    append_java_name(functions, name);
    return add_named(functions, (struct function){.file = "", .kind = FUNCTION_CLASS});
}

static uint32_t add_method(struct functions *functions, const struct frame *frame)
{
    const struct method *method = catalog_method(functions->catalog, frame->method);
    struct function function = {.file = method->file, .kind = frame->kind};
    if (frame->kind <= FRAME_INLINED && !functions->naming.split_tiers)
        function.kind = FRAME_JAVA;
    struct buffer *name = &functions->name;
    name->size = 0;
    if (*method->holder) {
        append_java_name(functions, method->holder);
        /* A dot before a digit begins a hidden class's address, not the class's own name. */
        for (size_t at = 1; at < name->size; at++)
            if (name->bytes[at - 1] == '.' && (name->bytes[at] < '0' || name->bytes[at] > '9'))
                function.class_at = (uint32_t)at;
        buffer_byte(name, '.');
        function.method_at = (uint32_t)name->size;
        buffer_text(name, method->name);
    } else {
        append_symbol(functions, method->name);
    }
    return add_named(functions, function);
}

static uint32_t add_variant(struct functions *functions, uint32_t whole, const struct frame *frame)
{
    struct function function = *function_at(functions, whole);
    const struct function_key *key = intern_get(&functions->keys, whole);
    if (functions->naming.split_tiers)
        function.kind = frame->kind;
    if (functions->naming.split_lines)
        function.line = frame->line;
    if (!function.line || !functions->naming.show_lines)
        return add_keyed(functions, key->name, function);
    functions->name.size = 0;
    buffer_printf(&functions->name, "%s:%u", function.name, function.line);
    return add_named(functions, function);
}

struct frame_name functions_name_frame(struct functions *functions, uint32_t frame_id)
{
    const struct frame *frame = catalog_frame(functions->catalog, frame_id);
    array_extend(&functions->by_method, frame->method + 1);
    uint32_t *known = &functions->by_method.items[frame->method];
    if (!*known)
        *known = add_method(functions, frame);
    uint32_t id = *known;
    if (functions->naming.split_lines || functions->naming.split_tiers)
        id = add_variant(functions, id, frame);
    array_extend(&functions->by_frame, frame_id + 1);
    return functions->by_frame.items[frame_id] = (struct frame_name){id, frame->kind};
}

static int compare_functions(const void *left_id, const void *right_id, void *functions)
{
    const struct function *left = function_at(functions, *(const uint32_t *)left_id);
    const struct function *right = function_at(functions, *(const uint32_t *)right_id);
    int order = left->name == right->name ? 0 : strcmp(left->name, right->name);
    return order ? order : ORDER(left->line, right->line);
}

uint32_t *functions_ranks(const struct functions *functions)
{
    uint32_t count = intern_count(&functions->keys);
    uint32_t *ids = allocate(count, sizeof *ids);
    for (uint32_t i = 0; i < count; i++)
        ids[i] = i + 1;
    qsort_r(ids, count, sizeof *ids, compare_functions, (void *)functions);
    uint32_t *ranks = allocate(count + 1, sizeof *ranks);
    for (uint32_t i = 0; i < count; i++)
        ranks[ids[i]] = i + 1;
    free(ids);
    return ranks;
}

void functions_free(struct functions *functions)
{
    array_free(&functions->list);
    array_free(&functions->by_frame);
    array_free(&functions->by_method);
    intern_free(&functions->keys);
    intern_free(&functions->names);
    buffer_free(&functions->name);
}
