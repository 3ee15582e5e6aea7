#include "encoder/definitions.h"

#include <string.h>

const char *put_text(struct definitions *out, const char *text)
{
    size_t size = strlen(text);
    uint32_t known = intern_count(&out->texts);
    uint32_t number = intern_add(&out->texts, text, size);
    if (!number) {
        out->failed = true;
        return "";
    }
    put(out, COLUMN_REFERENCES, reference_to(number > known ? 0 : number));
    if (number > known)
        buffer_append(&out->columns[COLUMN_TEXTS], text, size + 1);
    return intern_get(&out->texts, number);
}

/* True when the definition must follow. The key 0 stands for none. */
static bool put_reference(struct definitions *out, struct map *numbers, uint64_t key)
{
    uint32_t number = map_get(numbers, key);
    put(out, COLUMN_REFERENCES, key ? reference_to(number) : REFERENCE_USUAL);
    if (number || !key)
        return false;
    out->failed |= !map_put(numbers, key, (uint32_t)numbers->count + 1);
    return true;
}

static void put_optional_text(struct definitions *out, const char *text)
{
    put_text(out, text ? text : "");
}

void put_type(struct definitions *out, const struct event_type *type)
{
    if (!put_reference(out, &out->types, (uintptr_t)type))
        return;
    put_text(out, type->name);
    put_optional_text(out, type->label);
    put_optional_text(out, type->category);
    put_optional_text(out, type->description);
    put(out, COLUMN_VALUES, type->flags);
    put(out, COLUMN_VALUES, type->time_unit_ns);
    put(out, COLUMN_VALUES, type->field_count);
    for (uint32_t i = 0; i < type->field_count; i++) {
        put_text(out, type->fields[i].name);
        put(out, COLUMN_VALUES, type->fields[i].kind);
    }
}

void put_thread(struct definitions *out, uint32_t thread)
{
    if (!put_reference(out, &out->threads, thread))
        return;
    const struct thread_identity *identity = catalog_thread(out->catalog, thread);
    put_text(out, identity->name);
    put(out, COLUMN_VALUES, identity->java_id);
    put(out, COLUMN_VALUES, identity->tid);
    put(out, COLUMN_VALUES, identity->is_virtual != 0);
}

void put_labels(struct definitions *out, uint32_t labels)
{
    if (!put_reference(out, &out->label_sets, labels))
        return;
    size_t count;
    const struct label *set = catalog_labels(out->catalog, labels, &count);
    put(out, COLUMN_VALUES, count);
    for (size_t i = 0; i < count; i++) {
        put_text(out, set[i].key);
        put_text(out, set[i].value);
    }
}

size_t definitions_bytes(const struct definitions *out)
{
    size_t bytes = intern_bytes(&out->texts) + map_bytes(&out->types) + map_bytes(&out->threads) +
                   map_bytes(&out->label_sets);
    for (int i = 0; i < COLUMN_COUNT; i++)
        bytes += out->columns[i].capacity;
    return bytes;
}

void definitions_free(struct definitions *out)
{
    for (int i = 0; i < COLUMN_COUNT; i++)
        buffer_free(&out->columns[i]);
    intern_free(&out->texts);
    map_free(&out->types);
    map_free(&out->threads);
    map_free(&out->label_sets);
    *out = (struct definitions){.catalog = out->catalog};
}
