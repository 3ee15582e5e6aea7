#include "transcript.h"

#include <inttypes.h>

static void transcribe_stack(struct buffer *text, const struct catalog *catalog, struct stack stack)
{
    for (uint32_t i = 0; i < stack.depth; i++) {
        const struct frame *frame = catalog_frame(catalog, stack.frames[i]);
        const struct method *method = catalog_method(catalog, frame->method);
        buffer_printf(text, "<%s|%s|%s|%s:%u@%d kind %u>", method->holder, method->name,
                      method->descriptor, method->file, frame->line, frame->bci, frame->kind);
    }
}

void transcribe_event(struct buffer *text, const struct catalog *catalog, const struct event *event)
{
    const struct event_type *type = event->type;
    int64_t unit_ns = type->time_unit_ns ? type->time_unit_ns : 1;
    buffer_printf(text, "%s at %" PRId64, type->name, event->time_ns / unit_ns * unit_ns);
    if (event->thread) {
        const struct thread_identity *thread = catalog_thread(catalog, event->thread);
        buffer_printf(text, " on %s/%" PRIu64 "/%u/%u", thread->name, thread->java_id, thread->tid,
                      thread->is_virtual);
    }
    size_t label_count;
    const struct label *labels = catalog_labels(catalog, event->labels, &label_count);
    for (size_t i = 0; i < label_count; i++)
        buffer_printf(text, " [%s=%s]", labels[i].key, labels[i].value);
    for (uint32_t i = 0; i < type->field_count; i++) {
        buffer_printf(text, " %s=", type->fields[i].name);
        if (type->fields[i].kind == FIELD_STACK)
            transcribe_stack(text, catalog, event->values[i].stack);
        else if (type->fields[i].kind == FIELD_TEXT)
            buffer_text(text, event->values[i].text);
        else
            buffer_printf(text, "%" PRIu64, event->values[i].number);
    }
    buffer_byte(text, '\n');
}

void transcribe_block(struct buffer *text, int64_t from_ns, int64_t to_ns)
{
    buffer_printf(text, "block from %" PRId64 " to %" PRId64 "\n", from_ns, to_ns);
}

static void on_event(void *context, const struct event *event)
{
    struct transcript *transcript = context;
    transcribe_event(&transcript->text, &transcript->catalog, event);
}

static void on_block(void *context, int64_t from_ns, int64_t to_ns)
{
    transcribe_block(&((struct transcript *)context)->text, from_ns, to_ns);
}

struct reader_listener transcript_listener(struct transcript *transcript)
{
    return (struct reader_listener){on_event, on_block, transcript};
}

struct transcript transcribe_recording(const void *bytes, size_t size, size_t piece_size)
{
    struct transcript transcript = {.readable = true};
    struct reader *reader = reader_new(&transcript.catalog, transcript_listener(&transcript));
    for (size_t at = 0; at < size && transcript.readable; at += piece_size)
        transcript.readable =
            reader_feed(reader, (const char *)bytes + at,
                        size - at < piece_size ? size - at : piece_size, &transcript.error);
    transcript.readable = transcript.readable && reader_finish(reader, &transcript.error);
    transcript.status = *reader_status(reader);
    reader_free(reader);
    return transcript;
}

void transcript_free(struct transcript *transcript)
{
    catalog_free(&transcript->catalog);
    buffer_free(&transcript->text);
}
