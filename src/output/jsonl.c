#include "output/jsonl.h"

#include "model/layout.h"
#include "output/format.h"
#include "output/text.h"
#include "schema/event_types.h"

#include <math.h>
#include <string.h>

struct jsonl *jsonl_new(struct profile *profile)
{
    struct jsonl *jsonl = allocate(1, sizeof *jsonl);
    *jsonl = (struct jsonl){profile, .names = {&profile->functions, .escape = text_json}};
    return jsonl;
}

void jsonl_free(void *jsonl)
{
    names_free(&((struct jsonl *)jsonl)->names);
    buffer_free(&((struct jsonl *)jsonl)->out);
    free(jsonl);
}

static void append_stack(struct jsonl *jsonl, struct stack stack)
{
    bool reverse = jsonl->profile->selection->reverse;
    buffer_byte(&jsonl->out, '[');
    for (uint32_t i = 0; i < stack.depth; i++) {
        if (i)
            buffer_byte(&jsonl->out, ',');
        uint32_t frame = stack.frames[reverse ? stack.depth - 1 - i : i];
        names_append(&jsonl->names, &jsonl->out,
                     function_of_frame(&jsonl->profile->functions, frame));
    }
    buffer_byte(&jsonl->out, ']');
}

static void append_integer(struct buffer *out, int64_t integer)
{
    if (integer < 0)
        buffer_byte(out, '-');
    text_number(out, integer < 0 ? -(uint64_t)integer : (uint64_t)integer);
}

static void append_value(struct jsonl *jsonl, enum field_kind kind, union value value)
{
    struct buffer *out = &jsonl->out;
    switch (kind) {
    case FIELD_STACK:
        append_stack(jsonl, value.stack);
        break;
    case FIELD_TEXT:
        text_json(out, value.text);
        break;
    case FIELD_BOOLEAN:
        buffer_text(out, value.number ? "true" : "false");
        break;
    case FIELD_INTEGER:
        append_integer(out, value.integer);
        break;
    case FIELD_REAL:
        if (isfinite(value.real))
            buffer_printf(out, "%.17g", value.real);
        else
            buffer_text(out, "null");
        break;
    default:
        text_number(out, value.number);
    }
}

/* A custom event may name a field as one of the members that every line has. */
static void append_field_name(struct buffer *out, const char *name)
{
    static const char *const taken[] = {"type",    "time_ns", "thread", "tid",
                                        "java_id", "virtual", "labels"};
    for (size_t i = 0; i < COUNT_OF(taken); i++) {
        if (strcmp(name, taken[i]) == 0) {
            buffer_printf(out, "\"field.%s\"", name);
            return;
        }
    }
    text_json(out, name);
}

void jsonl_append_members(struct jsonl *jsonl, const struct event *event)
{
    struct buffer *out = &jsonl->out;
    size_t count;
    const struct label *labels = catalog_labels(jsonl->profile->catalog, event->labels, &count);
    for (size_t i = 0; i < count; i++) {
        buffer_text(out, i ? "," : ",\"labels\":{");
        text_json(out, labels[i].key);
        buffer_byte(out, ':');
        text_json(out, labels[i].value);
    }
    if (count)
        buffer_byte(out, '}');
    for (uint32_t i = 0; i < event->type->field_count; i++) {
        buffer_byte(out, ',');
        append_field_name(out, event->type->fields[i].name);
        buffer_byte(out, ':');
        append_value(jsonl, event->type->fields[i].kind, event->values[i]);
    }
}

static void append_thread(struct buffer *out, const struct thread_identity *thread)
{
    buffer_text(out, ",\"thread\":");
    text_json(out, thread->name);
    if (thread->tid) {
        buffer_text(out, ",\"tid\":");
        text_number(out, thread->tid);
    }
    if (thread->java_id) {
        buffer_text(out, ",\"java_id\":");
        text_number(out, thread->java_id);
    }
    if (thread->is_virtual)
        buffer_text(out, ",\"virtual\":true");
}

static bool is_warning(const struct event *event)
{
    if (strcmp(event->type->name, event_types[EVENT_COUNTER].name) != 0)
        return strcmp(event->type->name, event_types[EVENT_NOTICE].name) == 0;
    int name = typed_field(event->type, "name", FIELD_TEXT);
    return name >= 0 && counter_counts_losses(event->values[name].text);
}

void jsonl_append(struct jsonl *jsonl, const struct event *event)
{
    if (!selection_has_event(jsonl->profile->selection, event->type->name) && !is_warning(event))
        return;
    struct buffer *out = &jsonl->out;
    buffer_text(out, "{\"type\":");
    text_json(out, event->type->name);
    buffer_text(out, ",\"time_ns\":");
    append_integer(out, event->time_ns);
    if (event->thread)
        append_thread(out, catalog_thread(jsonl->profile->catalog, event->thread));
    jsonl_append_members(jsonl, event);
    buffer_text(out, "}\n");
}

static void take_event(struct output *output, const struct event *event)
{
    if (!output->state)
        output->state = jsonl_new(output->profile);
    struct jsonl *jsonl = output->state;
    jsonl_append(jsonl, event);
    text_drain(&jsonl->out, output->file);
}

static bool finish(struct output *output, struct error *error)
{
    (void)error;
    if (output->state)
        text_flush(&((struct jsonl *)output->state)->out, output->file);
    return true;
}

const struct format format_jsonl = {
    .name = "jsonl",
    .summary = "every event as a line of JSON",
    .extensions = {".jsonl", ".ndjson"},
    .needs = {.no_stacks = true},
    .event = take_event,
    .finish = finish,
    .release = jsonl_free,
};
