#include "model/functions.h"

#include "model/demangle.h"
#include "model/memory.h"
#include "model/stable_name.h"

#include <string.h>

enum {
    KIND_BITS = 4,
    MOST_IDS = 1 << (32 - KIND_BITS) /* of names, and of functions */
};

static uint32_t add_keyed(struct functions *functions, uint32_t name, struct function function)
{
    bool kind_matters = function.kind >= FRAME_KIND_COUNT || functions->naming.split_tiers;
    uint64_t key = map_pair(name << KIND_BITS | (kind_matters ? function.kind : 0), function.line);
    uint32_t id = map_get(&functions->ids, key);
    if (id)
        return id;
    array_extend(&functions->list, 1);
    id = (uint32_t)functions->list.count;
    function.name = intern_get(&functions->names, name);
    must(id < MOST_IDS && array_push(&functions->list, function) &&
         map_put(&functions->ids, key, id));
    return id;
}

static uint32_t name_id(struct functions *functions, const char *name)
{
    uint32_t id = intern_add(&functions->names, name, strlen(name));
    must(id && id < MOST_IDS);
    return id;
}

uint32_t functions_add(struct functions *functions, struct function function)
{
    return add_keyed(functions, name_id(functions, function.name), function);
}

static void append_java_name(struct functions *functions, const char *name)
{
    if (functions->naming.stable)
        stable_name_append(&functions->name, name);
    else
        buffer_text(&functions->name, name);
}

static void append_symbol(struct functions *functions, const char *symbol)
{
    if (demangle_append(&functions->name, symbol))
        return;
    if (strchr(symbol, '$'))
        append_java_name(functions, symbol);
    else
        buffer_text(&functions->name, *symbol ? symbol : "[unknown]");
}

/* Under the name that stands in the scratch buffer. */
static struct named_method add_named(struct functions *functions, struct function function)
{
    uint32_t name = name_id(functions, buffer_string(&functions->name));
    must(!functions->name.failed);
    return (struct named_method){add_keyed(functions, name, function), name};
}

uint32_t functions_add_class(struct functions *functions, const char *name)
{
    functions->name.size = 0;
    append_java_name(functions, name);
    return add_named(functions, (struct function){.file = "", .kind = FUNCTION_CLASS}).function;
}

static struct named_method add_method(struct functions *functions, const struct frame *frame)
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

static uint32_t add_variant(struct functions *functions, struct named_method whole,
                            const struct frame *frame)
{
    struct function function = *function_at(functions, whole.function);
    if (functions->naming.split_tiers)
        function.kind = frame->kind;
    if (functions->naming.split_lines)
        function.line = frame->line;
    if (!function.line || !functions->naming.show_lines)
        return add_keyed(functions, whole.name, function);
    functions->name.size = 0;
    buffer_printf(&functions->name, "%s:%u", function.name, function.line);
    return add_named(functions, function).function;
}

struct frame_name functions_name_frame(struct functions *functions, uint32_t frame_id)
{
    const struct frame *frame = catalog_frame(functions->catalog, frame_id);
    array_extend(&functions->by_method, frame->method + 1);
    struct named_method *known = &functions->by_method.items[frame->method];
    if (!known->function)
        *known = add_method(functions, frame);
    uint32_t id = known->function;
    if (functions->naming.split_lines || functions->naming.split_tiers)
        id = add_variant(functions, *known, frame);
    array_extend(&functions->by_frame, frame_id + 1);
    return functions->by_frame.items[frame_id] = (struct frame_name){id, frame->kind};
}

static int compare_functions(const void *left_id, const void *right_id, void *functions)
{
    const struct function *left = function_at(functions, *(const uint32_t *)left_id);
    const struct function *right = function_at(functions, *(const uint32_t *)right_id);
    int order = left->name == right->name ? 0 : strcmp(left->name, right->name);
    order = order ? order : ORDER(left->line, right->line);
    return order ? order : ORDER(left, right);
}

void functions_sort(const struct functions *functions, uint32_t *ids, size_t count)
{
    if (count > 1)
        qsort_r(ids, count, sizeof *ids, compare_functions, (void *)functions);
}

void functions_free(struct functions *functions)
{
    array_free(&functions->list);
    array_free(&functions->by_frame);
    array_free(&functions->by_method);
    map_free(&functions->ids);
    intern_free(&functions->names);
    buffer_free(&functions->name);
}
