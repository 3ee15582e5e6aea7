#include "agent/api/stream.h"

#include "agent/api/bridge.h"
#include "agent/api/rows.h"
#include "agent/control/control.h"
#include "reader/reader.h"
#include "schema/layout.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* As in sampler.Subscription. */
enum subject {
    SUBJECT_TYPE,
    SUBJECT_FRAME,
    SUBJECT_THREAD,
    SUBJECT_LABELS
};

struct stream_event {
    const struct event_type *type;
    int64_t time_ns;
    uint32_t thread, labels;
};

struct stream {
    int fd;
    struct catalog catalog;
    struct reader *reader; /* for one segment, so that names cannot pile up */
    struct buffer block;
    /* During stream_read. */
    struct buffer events;
    struct intern stacks;
};

static void put_size(struct buffer *out, size_t size)
{
    buffer_append(out, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
}

static void put_stack(struct stream *stream, struct stack stack)
{
    size_t size = stack.depth * sizeof *stack.frames;
    uint32_t known = intern_count(&stream->stacks);
    uint32_t id = size ? intern_add(&stream->stacks, stack.frames, size) : 0;
    stream->events.failed |= size && !id;
    put_size(&stream->events, id);
    if (id > known) {
        put_size(&stream->events, stack.depth);
        buffer_append(&stream->events, stack.frames, size);
    }
}

static void on_event(void *context, const struct event *event)
{
    struct stream *stream = context;
    struct buffer *out = &stream->events;
    struct stream_event head = {event->type, event->time_ns, event->thread, event->labels};
    buffer_append(out, &head, sizeof head);
    for (uint32_t i = 0; i < event->type->field_count; i++) {
        const union value *value = &event->values[i];
        if (event->type->fields[i].kind == FIELD_STACK) {
            put_stack(stream, value->stack);
        } else if (event->type->fields[i].kind == FIELD_TEXT) {
            put_size(out, strlen(value->text));
            buffer_text(out, value->text);
        } else {
            buffer_append(out, &value->number, sizeof value->number);
        }
    }
}

jlong stream_open(JNIEnv *env, jclass agent, jbyteArray options_text)
{
    (void)agent;
    char *text = bridge_text(env, options_text);
    if (!text)
        return 0;
    struct options options;
    struct error error = {"out of memory"};
    struct stream *stream = calloc(1, sizeof *stream);
    bool is_open = stream && options_parse(&options, text, &error) &&
                   (stream->fd = control_subscribe(&options, &error)) >= 0;
    free(text);
    if (is_open)
        return (jlong)(uintptr_t)stream;
    free(stream);
    bridge_throw(env, error.message);
    return 0;
}

static bool receive(struct stream *stream, size_t size)
{
    uint8_t *room = buffer_room(&stream->block, size);
    for (size_t done = 0; room && done < size;) {
        ssize_t count = read(stream->fd, room + done, size - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    stream->block.size += room ? size : 0;
    return room;
}

static void end_segment(struct stream *stream)
{
    reader_free(stream->reader);
    catalog_free(&stream->catalog);
    stream->catalog = (struct catalog){0};
    stream->reader = NULL;
}

jbyteArray stream_read(JNIEnv *env, jclass agent, jlong handle, jboolean wants_events)
{
    (void)agent;
    struct stream *stream = (struct stream *)(uintptr_t)handle;
    struct block_header header;
    struct error error = {"out of memory"};
    stream->block.size = 0;
    bool has_block = receive(stream, BLOCK_HEADER_BYTES) &&
                     block_header_read(stream->block.bytes, &header) &&
                     receive(stream, header.payload_bytes);
    if (!wants_events || (!has_block && !stream->block.failed))
        return has_block ? bridge_bytes(env, NULL, 0) : NULL;
    bool begins_segment = has_block && header.flags & BLOCK_FIRST;
    if (begins_segment) {
        end_segment(stream);
        stream->reader =
            reader_new(&stream->catalog, (struct reader_listener){on_event, .context = stream});
    }
    buffer_byte(&stream->events, begins_segment);
    bool is_read = has_block && stream->reader &&
                   reader_feed(stream->reader, stream->block.bytes, stream->block.size, &error);
    intern_free(&stream->stacks);
    if (is_read)
        return bridge_answer(env, &stream->events);
    buffer_free(&stream->events);
    bridge_throw(env, error.message);
    return NULL;
}

static void describe_type(struct buffer *row, const struct event_type *type)
{
    row_text(row, type->name);
    row_text(row, type->label);
    row_text(row, type->category);
    row_text(row, type->description);
    row_number(row, type->flags);
    for (uint32_t i = 0; i < type->field_count; i++) {
        row_text(row, type->fields[i].name);
        row_number(row, type->fields[i].kind);
    }
}

static void describe_frame(struct buffer *row, const struct catalog *catalog, uint32_t id)
{
    const struct frame *frame = catalog_frame(catalog, id);
    const struct method *method = catalog_method(catalog, frame->method);
    row_text(row, method->holder);
    row_text(row, method->name);
    row_text(row, method->descriptor);
    row_text(row, method->file);
    row_number(row, frame->line);
}

static void describe_thread(struct buffer *row, const struct thread_identity *thread)
{
    row_text(row, thread->name);
    row_number(row, (int64_t)thread->java_id);
    row_number(row, thread->tid);
    row_number(row, thread->is_virtual);
}

static void describe_labels(struct buffer *row, const struct catalog *catalog, uint32_t id)
{
    size_t count;
    const struct label *labels = catalog_labels(catalog, id, &count);
    for (size_t i = 0; i < count; i++) {
        row_text(row, labels[i].key);
        row_text(row, labels[i].value);
    }
}

jbyteArray stream_describe(JNIEnv *env, jclass agent, jlong handle, jint kind, jlong id)
{
    (void)agent;
    const struct catalog *catalog = &((struct stream *)(uintptr_t)handle)->catalog;
    struct buffer row = {0};
    if (kind == SUBJECT_TYPE)
        describe_type(&row, (const struct event_type *)(uintptr_t)id);
    else if (kind == SUBJECT_FRAME)
        describe_frame(&row, catalog, (uint32_t)id);
    else if (kind == SUBJECT_THREAD)
        describe_thread(&row, catalog_thread(catalog, (uint32_t)id));
    else if (kind == SUBJECT_LABELS)
        describe_labels(&row, catalog, (uint32_t)id);
    return bridge_answer(env, &row);
}

void stream_end(JNIEnv *env, jclass agent, jlong handle)
{
    (void)env, (void)agent;
    shutdown(((struct stream *)(uintptr_t)handle)->fd, SHUT_WR);
}

void stream_free(JNIEnv *env, jclass agent, jlong handle)
{
    (void)env, (void)agent;
    struct stream *stream = (struct stream *)(uintptr_t)handle;
    close(stream->fd);
    end_segment(stream);
    buffer_free(&stream->block);
    free(stream);
}
