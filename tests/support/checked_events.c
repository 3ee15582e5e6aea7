#include "support/checked_events.h"

#include "base/mutf8.h"

#include <string.h>

/* A small input can repeat a deep stack or a long text very often, so only their ends are read. */
enum {
    CHECKED_FRAMES = 4,
    CHECKED_BYTES = 256
};

static void check(bool holds)
{
    if (!holds)
        abort();
}

static void check_text(const char *text)
{
    static struct buffer clean;
    size_t size = strnlen(text, CHECKED_BYTES);
    clean.size = 0;
    mutf8_append(&clean, text, size);
    check(size == CHECKED_BYTES || strcmp(buffer_string(&clean), text) == 0);
}

static void check_frame(const struct catalog *catalog, uint32_t id)
{
    check(id && id <= intern_count(&catalog->frames));
    const struct frame *frame = catalog_frame(catalog, id);
    check(frame->kind < FRAME_KIND_COUNT);
    const struct method *method = catalog_method(catalog, frame->method);
    check_text(method->holder);
    check_text(method->name);
    check_text(method->descriptor);
    check_text(method->file);
}

static void check_stack(const struct catalog *catalog, struct stack stack)
{
    check(stack.depth <= STACK_MAX_DEPTH);
    for (uint32_t i = 0; i < stack.depth && i < CHECKED_FRAMES; i++) {
        check_frame(catalog, stack.frames[i]);
        check_frame(catalog, stack.frames[stack.depth - 1 - i]);
    }
}

static void check_event(void *context, const struct event *event)
{
    const struct catalog *catalog = context;
    const struct event_type *type = event->type;
    check_text(type->name);
    check(event->thread <= intern_count(&catalog->threads));
    check(event->labels <= intern_count(&catalog->label_sets));
    if (event->thread)
        check_text(catalog_thread(catalog, event->thread)->name);
    if (type->flags & EVENT_SAMPLED)
        check(type->field_count > SAMPLE_WEIGHT && type->fields[SAMPLE_STACK].kind == FIELD_STACK);
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].kind == FIELD_STACK)
            check_stack(catalog, event->values[i].stack);
        else if (type->fields[i].kind == FIELD_TEXT)
            check_text(event->values[i].text);
}

struct reader_listener checking_listener(struct catalog *catalog)
{
    return (struct reader_listener){.event = check_event, .context = catalog};
}

void check_import(void (*import)(struct source *source), const uint8_t *bytes, size_t size)
{
    struct catalog catalog = {0};
    struct reader_status status = {0};
    struct error error = {""};
    struct source source = {.ahead = {.bytes = (uint8_t *)bytes, .size = size},
                            .catalog = &catalog,
                            .listener = checking_listener(&catalog),
                            .status = &status,
                            .error = &error};
    import(&source);
    check(source.failed == (*error.message != 0));
    catalog_free(&catalog);
}
