#include "reader/dictionary.h"

#include "base/mutf8.h"
#include "reader/bounds.h"

#include <string.h>

/* Both return the text's number, or 0 after a fault. */

static uint32_t define_text(struct dictionary *in)
{
    struct cursor *column = &in->columns[COLUMN_TEXTS];
    size_t size = strnlen((const char *)column->at, cursor_left(column));
    const uint8_t *bytes = cursor_take(column, size + 1);
    if (!require(in, bytes, FAULT_MALFORMED) || !require(in, size <= LIMIT_TEXT_BYTES, FAULT_TEXT))
        return 0;
    struct buffer *clean = &in->clean_text;
    clean->size = 0;
    mutf8_append(clean, bytes, size);
    const char *text = buffer_string(clean);
    text = clean->failed ? NULL : intern_copy(&in->text_copies, text, (uint32_t)clean->size);
    bool whole = text && array_push(&in->texts, (struct read_text){.text = text});
    return require(in, whole, FAULT_MEMORY) ? (uint32_t)in->texts.count : 0;
}

static uint32_t take_text_number(struct dictionary *in)
{
    uint64_t reference = take(in, COLUMN_REFERENCES);
    return reference == REFERENCE_NEW ? define_text(in) : number_of(in, reference, in->texts.count);
}

const char *take_text(struct dictionary *in)
{
    uint32_t number = take_text_number(in);
    return number ? in->texts.items[number - 1].text : "";
}

const char *use_text(struct dictionary *in, const char *text)
{
    if (in->fault)
        return "";
    in->used_text_bytes += strlen(text);
    return require(in, in->used_text_bytes <= LIMIT_SEGMENT_BYTES, FAULT_SEGMENT) ? text : "";
}

static const char *take_name(struct dictionary *in)
{
    return use_text(in, take_text(in));
}

const char *take_kept_name(struct dictionary *in)
{
    uint32_t number = take_text_number(in);
    if (!number)
        return "";
    struct read_text *read = &in->texts.items[number - 1];
    if (!read->kept)
        read->kept = catalog_text(in->catalog, read->text, strlen(read->text));
    require(in, read->kept, FAULT_MEMORY);
    return use_text(in, read->kept);
}

static uint32_t take_below(struct dictionary *in, uint64_t bound)
{
    uint64_t value = take(in, COLUMN_VALUES);
    return require(in, value < bound, FAULT_MALFORMED) ? (uint32_t)value : 0;
}

/* Whoever sees EVENT_SAMPLED reads a stack and a weight without looking at the fields. */
static bool keeps_its_promise(const struct event_type *type)
{
    return !(type->flags & EVENT_SAMPLED) ||
           (type->field_count > SAMPLE_WEIGHT && type->fields[SAMPLE_STACK].kind == FIELD_STACK &&
            type->fields[SAMPLE_WEIGHT].kind <= FIELD_BYTES);
}

static const struct event_type *define_type(struct dictionary *in)
{
    struct field_type fields[EVENT_MAX_FIELDS];
    struct event_type type = {.fields = fields};
    type.name = take_name(in);
    type.label = take_name(in);
    type.category = take_name(in);
    type.description = take_name(in);
    type.flags = take_below(in, UINT64_C(1) << 32);
    type.time_unit_ns = take_below(in, UINT64_C(1) << 32);
    type.field_count = take_below(in, EVENT_MAX_FIELDS + 1);
    for (uint32_t i = 0; i < type.field_count; i++) {
        fields[i].name = take_name(in);
        fields[i].kind = take_below(in, FIELD_KIND_COUNT);
    }
    if (in->fault || !require(in, keeps_its_promise(&type), FAULT_MALFORMED))
        return NULL;
    const struct event_type *kept = type_table_add(in->type_table, &type);
    require(in, kept && array_push(&in->types, kept), FAULT_MEMORY);
    require(in, intern_count(&in->type_table->types) <= LIMIT_TYPES, FAULT_TYPES);
    return in->fault ? NULL : kept;
}

const struct event_type *take_type(struct dictionary *in)
{
    uint64_t reference = take(in, COLUMN_REFERENCES);
    if (reference == REFERENCE_NEW)
        return define_type(in);
    uint32_t number = number_of(in, reference, in->types.count);
    return number ? in->types.items[number - 1] : NULL;
}

static uint32_t known_id(struct dictionary *in, uint64_t reference, const uint32_t *ids,
                         size_t count)
{
    uint32_t number = reference == REFERENCE_USUAL ? 0 : number_of(in, reference, count);
    return number ? ids[number - 1] : 0;
}

uint32_t take_thread(struct dictionary *in)
{
    uint64_t reference = take(in, COLUMN_REFERENCES);
    if (reference != REFERENCE_NEW)
        return known_id(in, reference, in->threads.items, in->threads.count);
    struct thread_identity thread = {.name = take_name(in)};
    thread.java_id = take(in, COLUMN_VALUES);
    thread.tid = take_below(in, UINT64_C(1) << 32);
    thread.is_virtual = take_below(in, 2);
    uint32_t id = catalog_add_thread(in->catalog, thread);
    require(in, id && array_push(&in->threads, id), FAULT_MEMORY);
    return id;
}

uint32_t take_labels(struct dictionary *in)
{
    uint64_t reference = take(in, COLUMN_REFERENCES);
    if (reference != REFERENCE_NEW)
        return known_id(in, reference, in->label_sets.items, in->label_sets.count);
    uint64_t count = take(in, COLUMN_VALUES);
    if (!require(in, count, FAULT_MALFORMED) || !require(in, count <= LIMIT_LABELS, FAULT_LABELS))
        return 0;
    struct label *labels = calloc(count, sizeof *labels);
    for (size_t i = 0; labels && i < count; i++) {
        labels[i].key = take_name(in);
        labels[i].value = take_name(in);
    }
    uint32_t id = labels ? catalog_add_labels(in->catalog, labels, count) : 0;
    free(labels);
    require(in, id && array_push(&in->label_sets, id), FAULT_MEMORY);
    return id;
}

size_t dictionary_bytes(const struct dictionary *in)
{
    return intern_bytes(&in->text_copies) + array_bytes(&in->texts) + array_bytes(&in->types) +
           array_bytes(&in->threads) + array_bytes(&in->label_sets);
}

void dictionary_free(struct dictionary *in)
{
    intern_free(&in->text_copies);
    buffer_free(&in->clean_text);
    free(in->texts.items);
    free((void *)in->types.items);
    free(in->threads.items);
    free(in->label_sets.items);
    *in = (struct dictionary){.catalog = in->catalog, .type_table = in->type_table};
}
