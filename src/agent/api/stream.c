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

struct stream {
    int fd;
    struct catalog catalog;
    struct reader *reader; /* for one segment, so that names cannot pile up */
    struct buffer block;
    /* During stream_read. */
    JNIEnv *env;
    jobject subscription;
    jclass object_class;
    jmethodID wants, add;
    const struct event_type *last_type;
    bool wants_last_type, has_thrown;
};

static jobject object_of(JNIEnv *env, enum field_kind kind, union value value)
{
    if (kind == FIELD_TEXT)
        return bridge_bytes(env, value.text, strlen(value.text));
    jintArray frames = (*env)->NewIntArray(env, (jsize)value.stack.depth);
    if (frames && value.stack.depth)
        (*env)->SetIntArrayRegion(env, frames, 0, (jsize)value.stack.depth,
                                  (const jint *)value.stack.frames);
    return frames;
}

static void pass_on(struct stream *stream, const struct event *event)
{
    JNIEnv *env = stream->env;
    jsize count = (jsize)event->type->field_count;
    jlong words[EVENT_MAX_FIELDS] = {0};
    jlongArray numbers = (*env)->NewLongArray(env, count);
    jobjectArray objects =
        numbers ? (*env)->NewObjectArray(env, count, stream->object_class, NULL) : NULL;
    for (jsize i = 0; objects && i < count; i++) {
        enum field_kind kind = event->type->fields[i].kind;
        if (kind != FIELD_TEXT && kind != FIELD_STACK) {
            words[i] = event->values[i].integer;
            continue;
        }
        if (kind == FIELD_STACK && !event->values[i].stack.depth)
            continue;
        jobject object = object_of(env, kind, event->values[i]);
        if (!object)
            return;
        (*env)->SetObjectArrayElement(env, objects, i, object);
    }
    if (!objects)
        return;
    (*env)->SetLongArrayRegion(env, numbers, 0, count, words);
    (*env)->CallVoidMethod(env, stream->subscription, stream->add, (jlong)(uintptr_t)event->type,
                           (jlong)event->time_ns, (jint)event->thread, (jint)event->labels, numbers,
                           objects);
}

static void on_event(void *context, const struct event *event)
{
    struct stream *stream = context;
    JNIEnv *env = stream->env;
    if (stream->has_thrown)
        return;
    if (event->type != stream->last_type) {
        stream->last_type = event->type;
        stream->wants_last_type = (*env)->CallBooleanMethod(
            env, stream->subscription, stream->wants, (jlong)(uintptr_t)event->type);
    }
    stream->has_thrown = (*env)->ExceptionCheck(env);
    if (stream->has_thrown || !stream->wants_last_type)
        return;
    bool has_frame = (*env)->PushLocalFrame(env, (jint)event->type->field_count + 2) == JNI_OK;
    if (has_frame)
        pass_on(stream, event);
    stream->has_thrown = (*env)->ExceptionCheck(env);
    if (has_frame)
        (*env)->PopLocalFrame(env, NULL);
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
    stream->last_type = NULL;
}

static bool begin_segment(struct stream *stream, jclass type)
{
    JNIEnv *env = stream->env;
    end_segment(stream);
    stream->reader =
        reader_new(&stream->catalog, (struct reader_listener){on_event, .context = stream});
    jmethodID forget = NULL;
    if ((stream->wants = (*env)->GetMethodID(env, type, "wants", "(J)Z")) &&
        (stream->add = (*env)->GetMethodID(env, type, "add", "(JJII[J[Ljava/lang/Object;)V")) &&
        (forget = (*env)->GetMethodID(env, type, "forgetIds", "()V")))
        (*env)->CallVoidMethod(env, stream->subscription, forget);
    return !(*env)->ExceptionCheck(env);
}

jboolean stream_read(JNIEnv *env, jclass agent, jlong handle, jobject subscription)
{
    (void)agent;
    struct stream *stream = (struct stream *)(uintptr_t)handle;
    struct block_header header;
    struct error error = {"out of memory"};
    stream->env = env;
    stream->subscription = subscription;
    stream->object_class = (*env)->FindClass(env, "java/lang/Object");
    stream->block.size = 0;
    bool has_block = stream->object_class && receive(stream, BLOCK_HEADER_BYTES) &&
                     block_header_read(stream->block.bytes, &header) &&
                     receive(stream, header.payload_bytes);
    if (!subscription || (!has_block && !stream->block.failed))
        return has_block;
    if (has_block && header.flags & BLOCK_FIRST &&
        !begin_segment(stream, (*env)->GetObjectClass(env, subscription)))
        return false;
    if (has_block && stream->reader &&
        reader_feed(stream->reader, stream->block.bytes, stream->block.size, &error))
        return true;
    if (!(*env)->ExceptionCheck(env))
        bridge_throw(env, error.message);
    return false;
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
