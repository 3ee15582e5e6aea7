#include "reader/jfr/metadata.h"

#include "reader/bounds.h"
#include "schema/jfr_layout.h"

#include <string.h>

enum {
    MOST_TYPES = 65536
};

struct metadata {
    struct jfr_chunk *chunk;
    struct cursor in;
    ARRAY(const char *) strings;
};

struct attributes {
    const char *name;
    uint64_t id, class_id;
    bool pooled, repeated;
};

static bool equal(const char *one, const char *other)
{
    return strcmp(one, other) == 0;
}

static const char *next_string(struct metadata *metadata)
{
    uint64_t index = jfr_integer(&metadata->in);
    metadata->in.failed |= index >= metadata->strings.count;
    return metadata->in.failed ? "" : metadata->strings.items[index];
}

static uint64_t id_from(const char *text)
{
    return strnlen(text, 32) < 32 ? strtoull(text, NULL, 10) : 0;
}

static struct attributes read_attributes(struct metadata *metadata)
{
    struct attributes attributes = {.name = ""};
    for (uint64_t count = jfr_integer(&metadata->in); count && !metadata->in.failed; count--) {
        const char *key = next_string(metadata);
        const char *value = next_string(metadata);
        if (equal(key, "name"))
            attributes.name = value;
        else if (equal(key, "id"))
            attributes.id = id_from(value);
        else if (equal(key, "class"))
            attributes.class_id = id_from(value);
        else if (equal(key, "constantPool"))
            attributes.pooled = true;
        else if (equal(key, "dimension"))
            attributes.repeated = !equal(value, "0");
    }
    return attributes;
}

static enum jfr_shape shape_of(const char *name)
{
    static const struct {
        const char *name;
        enum jfr_shape shape;
    } primitives[] = {
        {"long", JFR_INTEGER}, {"int", JFR_INTEGER},   {"short", JFR_INTEGER},
        {"char", JFR_INTEGER}, {"boolean", JFR_BYTE},  {"byte", JFR_BYTE},
        {"float", JFR_FLOAT},  {"double", JFR_DOUBLE}, {"java.lang.String", JFR_STRING}};
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (equal(name, primitives[i].name))
            return primitives[i].shape;
    return JFR_STRUCTURE;
}

static enum jfr_field_name field_named(const char *name)
{
#define X(name) #name,
    static const char *const names[] = {JFR_FIELDS(X)};
#undef X
    enum jfr_field_name field = 0;
    while (field < JFR_OTHER_FIELD && (*name != *names[field] || !equal(name, names[field])))
        field++;
    return field;
}

static bool add_type(struct jfr_chunk *chunk, struct attributes attributes)
{
    struct jfr_type type = {.name = attributes.name, .shape = shape_of(attributes.name)};
    return jfr_within(chunk, chunk->types.count < MOST_TYPES, "65,536 types") &&
           source_allocated(chunk->source, array_push(&chunk->types, type) &&
                                               map_put(&chunk->type_numbers, attributes.id,
                                                       (uint32_t)chunk->types.count));
}

/* Fields stand inside their class, so each belongs to the latest. */
static bool add_field(struct jfr_chunk *chunk, struct attributes attributes)
{
    struct jfr_field field = {.type_id = attributes.class_id,
                              .name = field_named(attributes.name),
                              .pooled = attributes.pooled,
                              .repeated = attributes.repeated};
    return chunk->types.count &&
           source_allocated(chunk->source,
                            array_push(&chunk->types.items[chunk->types.count - 1].fields, field));
}

static void read_element(struct metadata *metadata, unsigned nesting)
{
    const char *name = next_string(metadata);
    struct attributes attributes = read_attributes(metadata);
    if (!jfr_within(metadata->chunk, nesting <= LIMIT_NESTING, "16 levels of nesting") ||
        (equal(name, "class") && !add_type(metadata->chunk, attributes)) ||
        (equal(name, "field") && !add_field(metadata->chunk, attributes)))
        metadata->in.failed = true;
    for (uint64_t count = jfr_integer(&metadata->in); count && !metadata->in.failed; count--)
        read_element(metadata, nesting + 1);
}

static bool link_fields(struct jfr_chunk *chunk, struct jfr_type *type)
{
    type->only_integers = type->shape == JFR_STRUCTURE && type->fields.count;
    for (size_t i = 0; i < type->fields.count; i++) {
        struct jfr_field *field = &type->fields.items[i];
        field->type = jfr_type_with_id(chunk, field->type_id);
        if (!field->type)
            return false;
        field->is_integer =
            !field->repeated && (field->pooled || field->type->shape == JFR_INTEGER);
        type->only_integers &= field->is_integer;
        type->named[field->name] = field;
    }
    if (type->shape == JFR_STRING)
        chunk->string_type = type;
    return true;
}

bool jfr_read_metadata(struct jfr_chunk *chunk, uint64_t offset)
{
    struct cursor rest = jfr_at(chunk, offset);
    struct metadata metadata = {.chunk = chunk, .in = jfr_next_event(&rest)};
    struct cursor *in = &metadata.in;
    if (!jfr_within(chunk, cursor_left(in) <= LIMIT_METADATA_BYTES, "16 MiB of metadata") ||
        jfr_integer(in) != JFR_METADATA_EVENT)
        return false;
    for (int i = 0; i < 3; i++)
        jfr_integer(in); /* its start, its duration and its id */
    for (uint64_t count = jfr_integer(in); count && !in->failed; count--) {
        const char *text = jfr_keep(chunk, jfr_read_string(chunk, in));
        in->failed |= !source_allocated(chunk->source, array_push(&metadata.strings, text));
    }
    read_element(&metadata, 0);
    free((void *)metadata.strings.items);
    for (size_t i = 0; i < chunk->types.count && !in->failed; i++)
        in->failed = !link_fields(chunk, &chunk->types.items[i]);
    return !in->failed;
}
