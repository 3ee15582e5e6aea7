/* Turns a description in JSON, on standard input, into a recording on standard output, for tests
 * that need exact figures. Times are nanoseconds since the recording's start.
 *
 *     {"duration_ns": N,
 *      "types": [{"name", "label", "sampled", "custom", "fields": [[NAME, FIELD_KIND]...]}...],
 *      "events": [[TYPE, TIME, THREAD, {LABELS}, VALUE...]...]}
 *
 * A type that is not described is the agent's. A stack is [[HOLDER, NAME, LINE, FRAME_KIND]...]. */
#include "base/time.h"
#include "encoder/encoder.h"
#include "schema/event_types.h"

#include <err.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#define START_NS (1700000000 * SECOND)

enum {
    MOST_TYPES = 16,
    MOST_FIELDS = 8,
    MOST_LABELS = 4
};

static struct catalog catalog;
static struct event_type types[MOST_TYPES];
static size_t type_count;

static const char *text_at(const json_t *array, size_t index)
{
    const char *text = json_string_value(json_array_get(array, index));
    return text ? text : "";
}

static int64_t number_at(const json_t *array, size_t index)
{
    return (int64_t)json_number_value(json_array_get(array, index));
}

static void describe_type(json_t *description)
{
    static struct field_type fields[MOST_TYPES][MOST_FIELDS];
    struct event_type type = {.category = "Test", .description = "", .time_unit_ns = 1000};
    int sampled = 0, custom = 0;
    json_t *list;
    if (type_count == MOST_TYPES ||
        json_unpack(description, "{ss ss s?b s?b so}", "name", &type.name, "label", &type.label,
                    "sampled", &sampled, "custom", &custom, "fields", &list) ||
        json_array_size(list) > MOST_FIELDS)
        errx(1, "a type is malformed");
    for (; type.field_count < json_array_size(list); type.field_count++) {
        const json_t *field = json_array_get(list, type.field_count);
        fields[type_count][type.field_count] =
            (struct field_type){text_at(field, 0), (enum field_kind)number_at(field, 1)};
    }
    type.flags = (sampled ? EVENT_SAMPLED : 0) | (custom ? EVENT_CUSTOM : 0);
    type.fields = fields[type_count];
    types[type_count++] = type;
}

static const struct event_type *type_named(const char *name)
{
    for (size_t i = 0; i < type_count; i++)
        if (strcmp(types[i].name, name) == 0)
            return &types[i];
    for (size_t i = 0; i < EVENT_ID_COUNT; i++)
        if (strcmp(event_types[i].name, name) == 0)
            return &event_types[i];
    errx(1, "no type is named %s", name);
}

static struct stack stack_of(const json_t *list, uint32_t frames[STACK_MAX_DEPTH])
{
    uint32_t depth = 0;
    for (; depth < json_array_size(list) && depth < STACK_MAX_DEPTH; depth++) {
        const json_t *frame = json_array_get(list, depth);
        const char *holder = text_at(frame, 0);
        struct method method = {holder, text_at(frame, 1), *holder ? "()V" : "",
                                *holder ? "Source.java" : ""};
        frames[depth] = catalog_add_frame(
            &catalog, (struct frame){.method = catalog_add_method(&catalog, method),
                                     .kind = (uint32_t)number_at(frame, 3),
                                     .bci = (int32_t)number_at(frame, 2),
                                     .line = (uint32_t)number_at(frame, 2)});
    }
    return (struct stack){frames, depth};
}

static uint32_t labels_of(json_t *object)
{
    struct label labels[MOST_LABELS];
    size_t count = 0;
    for (void *at = json_object_iter(object); at && count < MOST_LABELS;
         at = json_object_iter_next(object, at))
        labels[count++] =
            (struct label){json_object_iter_key(at), json_string_value(json_object_iter_value(at))};
    return count ? catalog_add_labels(&catalog, labels, count) : 0;
}

static uint32_t thread_of(const char *name)
{
    static struct intern names;
    if (!*name)
        return 0;
    uint32_t id = intern_add(&names, name, strlen(name));
    return catalog_add_thread(&catalog, (struct thread_identity){name, .java_id = id, .tid = id});
}

static void add_event(struct encoder *encoder, const json_t *row)
{
    static uint32_t frames[MOST_FIELDS][STACK_MAX_DEPTH];
    const size_t first_value = 4;
    const struct event_type *type = type_named(text_at(row, 0));
    union value values[EVENT_MAX_FIELDS];
    for (size_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].kind == FIELD_STACK)
            values[i].stack =
                stack_of(json_array_get(row, first_value + i), frames[i % MOST_FIELDS]);
        else if (type->fields[i].kind == FIELD_TEXT)
            values[i].text = text_at(row, first_value + i);
        else
            values[i].integer = number_at(row, first_value + i);
    }
    encoder_add(encoder, &(struct event){.type = type,
                                         .time_ns = START_NS + number_at(row, 1),
                                         .thread = thread_of(text_at(row, 2)),
                                         .labels = labels_of(json_array_get(row, 3)),
                                         .values = values});
}

int main(void)
{
    json_error_t error;
    json_t *root = json_loadf(stdin, 0, &error);
    json_t *descriptions;
    json_t *events;
    double duration_ns;
    if (!root || json_unpack_ex(root, &error, 0, "{sF so so}", "duration_ns", &duration_ns, "types",
                                &descriptions, "events", &events))
        errx(1, "%s", error.text);
    for (size_t i = 0; i < json_array_size(descriptions); i++)
        describe_type(json_array_get(descriptions, i));
    struct encoder *encoder = encoder_new(&catalog);
    for (size_t i = 0; i < json_array_size(events); i++)
        add_event(encoder, json_array_get(events, i));
    struct buffer out = {0};
    bool written = encoder_flush(encoder, START_NS, START_NS + (int64_t)duration_ns,
                                 BLOCK_ENDS_RECORDING, &out) &&
                   fwrite(out.bytes, 1, out.size, stdout) == out.size;
    buffer_free(&out);
    encoder_free(encoder);
    json_decref(root);
    return written && fflush(stdout) == 0 ? 0 : 1;
}
