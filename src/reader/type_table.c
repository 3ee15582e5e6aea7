#include "reader/type_table.h"

#include <string.h>

static const void *keep(struct intern *table, const void *bytes, size_t size)
{
    uint32_t id = intern_add(table, bytes, size);
    return id ? intern_get(table, id) : NULL;
}

static bool keep_text(struct type_table *table, const char **copy, const char *text)
{
    *copy = keep(&table->texts, text, strlen(text));
    return *copy != NULL;
}

/* Types and fields are interned by their bytes, so their padding must be zero. */
const struct event_type *type_table_add(struct type_table *table, const struct event_type *type)
{
    struct field_type fields[EVENT_MAX_FIELDS];
    memset(fields, 0, sizeof fields);
    for (uint32_t i = 0; i < type->field_count; i++) {
        fields[i].kind = type->fields[i].kind;
        if (!keep_text(table, &fields[i].name, type->fields[i].name))
            return NULL;
    }
    struct event_type copy;
    memset(&copy, 0, sizeof copy);
    copy.flags = type->flags;
    copy.time_unit_ns = type->time_unit_ns;
    copy.field_count = type->field_count;
    copy.fields = keep(&table->fields, fields, type->field_count * sizeof *fields);
    bool whole = copy.fields && keep_text(table, &copy.name, type->name) &&
                 keep_text(table, &copy.label, type->label) &&
                 keep_text(table, &copy.category, type->category) &&
                 keep_text(table, &copy.description, type->description);
    return whole ? keep(&table->types, &copy, sizeof copy) : NULL;
}

size_t type_table_bytes(const struct type_table *table)
{
    return intern_bytes(&table->texts) + intern_bytes(&table->fields) + intern_bytes(&table->types);
}

void type_table_free(struct type_table *table)
{
    intern_free(&table->texts);
    intern_free(&table->fields);
    intern_free(&table->types);
}
