/* Trace events, for Perfetto and chrome://tracing: traced calls, collections and every other event
 * that is not a sample, each on its thread's track. */
#include "model/layout.h"
#include "output/format.h"
#include "output/jsonl.h"
#include "output/text.h"
#include "output/track.h"
#include "schema/event_types.h"

#include <string.h>

enum {
    HELD_SPANS = 1 << 16,
    PAST_PIDS = 1 << 22 /* no kernel gives out a pid or a tid as large as this */
};

struct slice {
    const char *name, *category;
    uint64_t pid, tid;
    struct extent extent;
    uint64_t key; /* the same for a call and its span */
};

struct trace {
    struct jsonl *json;
    size_t count, shown; /* of all trace events; of those that are not names or notices */
    ARRAY(struct track) tracks;
    struct map track_numbers; /* by process and thread, from 1 */
    struct map first_with_pid, first_with_tid;
    /* A slow call comes as a bare span too. Spans wait, to be dropped if the call turns up. */
    ARRAY(struct slice) spans;
    struct map slow_calls;
};

static struct buffer *begin(struct trace *trace, const char *phase, const struct slice *slice)
{
    struct buffer *out = &trace->json->out;
    buffer_text(out, trace->count++ ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
    buffer_text(out, phase);
    buffer_text(out, "\",\"name\":");
    text_json(out, slice->name);
    buffer_text(out, ",\"cat\":");
    text_json(out, slice->category);
    const uint64_t numbers[] = {slice->pid, slice->tid, (uint64_t)slice->extent.from_us};
    static const char *const keys[] = {",\"pid\":", ",\"tid\":", ",\"ts\":"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        buffer_text(out, keys[i]);
        text_number(out, numbers[i]);
    }
    if (*phase == 'X') {
        buffer_text(out, ",\"dur\":");
        text_number(out, (uint64_t)(slice->extent.to_us - slice->extent.from_us));
    }
    return out;
}

static void write_name(struct trace *trace, const char *what, struct slice where, const char *name)
{
    where.name = what;
    where.category = "__metadata";
    struct buffer *out = begin(trace, "M", &where);
    buffer_text(out, ",\"args\":{\"name\":");
    text_json(out, name);
    buffer_text(out, "}}");
}

/* Processes in different containers often have the same pid. */
static uint64_t track_pid(struct trace *trace, uint32_t process)
{
    if (!process)
        return 0;
    uint64_t pid = trace->json->profile->processes.items[process - 1].pid;
    if (!map_get(&trace->first_with_pid, pid))
        must(map_put(&trace->first_with_pid, pid, process));
    return map_get(&trace->first_with_pid, pid) == process ? pid : PAST_PIDS + process;
}

/* A later thread may get the same tid, as DestroyJavaVM gets main's, and would rename the track. */
static uint64_t track_tid(struct trace *trace, uint32_t id)
{
    const struct profile *profile = trace->json->profile;
    const struct thread_identity *thread = catalog_thread(profile->catalog, id);
    uint64_t key = map_pair(profile->process, thread->tid);
    if (!map_get(&trace->first_with_tid, key))
        must(map_put(&trace->first_with_tid, key, id));
    uint64_t first =
        catalog_thread(profile->catalog, map_get(&trace->first_with_tid, key))->java_id;
    return thread->tid && thread->java_id == first ? thread->tid : PAST_PIDS + thread->java_id;
}

static struct track *track_of(struct trace *trace, uint32_t thread, const struct slice *slice)
{
    const struct profile *profile = trace->json->profile;
    uint64_t key = map_pair(profile->process, thread);
    if (!map_get(&trace->track_numbers, key)) {
        must(array_push(&trace->tracks, (struct track){0}) &&
             map_put(&trace->track_numbers, key, (uint32_t)trace->tracks.count));
        write_name(trace, "thread_name", *slice,
                   thread ? thread_name(profile->catalog, thread) : "JVM");
    }
    return &trace->tracks.items[map_get(&trace->track_numbers, key) - 1];
}

static struct slice place(struct trace *trace, const struct event *event, uint64_t duration_ns)
{
    const struct profile *profile = trace->json->profile;
    int64_t from_us = event->time_ns / 1000;
    struct slice slice = {event->type->name, event->type->name, track_pid(trace, profile->process),
                          .extent = {from_us, from_us + (int64_t)((duration_ns / 500 + 1) / 2)}};
    if (event->thread)
        slice.tid = track_tid(trace, event->thread);
    slice.key = map_hash(
        map_hash(map_hash(slice.pid << 32 ^ slice.tid) ^ (uint64_t)event->time_ns) ^ duration_ns);
    struct track *track = track_of(trace, event->thread, &slice);
    if (duration_ns)
        slice.extent = track_fit(track, slice.key, slice.extent);
    return slice;
}

static void release_spans(struct trace *trace, size_t count, FILE *file)
{
    for (size_t i = 0; i < count; i++) {
        if (map_get(&trace->slow_calls, trace->spans.items[i].key))
            map_remove(&trace->slow_calls, trace->spans.items[i].key);
        else
            buffer_byte(begin(trace, "X", &trace->spans.items[i]), '}');
        text_drain(&trace->json->out, file);
    }
    trace->spans.count -= count;
    if (trace->spans.count)
        memmove(trace->spans.items, trace->spans.items + count,
                trace->spans.count * sizeof *trace->spans.items);
}

/* A reading of the whole JVM, such as the heap's size, is drawn as a graph. */
static bool is_gauge(const struct event *event)
{
    for (uint32_t i = 0; i < event->type->field_count; i++)
        if (event->type->fields[i].kind == FIELD_TEXT ||
            event->type->fields[i].kind == FIELD_STACK ||
            event->type->fields[i].kind == FIELD_BOOLEAN)
            return false;
    return !event->thread && event->type->field_count;
}

static void write_event(struct trace *trace, const char *phase, const struct slice *slice,
                        struct event event)
{
    struct buffer *out = begin(trace, phase, slice);
    if (*phase == 'C')
        event.labels = 0;
    buffer_text(out, ",\"args\":");
    size_t start = out->size;
    jsonl_append_members(trace->json, &event);
    if (out->size > start)
        out->bytes[start] = '{'; /* for the first member's comma */
    else
        buffer_byte(out, '{');
    buffer_text(out, "}}");
}

static struct trace *trace_of(struct output *output)
{
    if (!output->state) {
        struct trace *trace = output->state = allocate(1, sizeof *trace);
        trace->json = jsonl_new(output->profile);
        buffer_text(&trace->json->out, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[");
    }
    return output->state;
}

static bool is_named(const struct event *event, enum event_id id)
{
    return strcmp(event->type->name, event_types[id].name) == 0;
}

static void take_event(struct output *output, const struct event *event)
{
    if (event->type->flags & (EVENT_SAMPLED | EVENT_HEADER) || is_named(event, EVENT_COUNTER) ||
        is_named(event, EVENT_CALLS))
        return;
    struct trace *trace = trace_of(output);
    int duration = typed_field(event->type, "duration_ns", FIELD_DURATION);
    int method = typed_field(event->type, "method", FIELD_TEXT);
    uint64_t duration_ns = duration < 0 ? 0 : event->values[duration].number;
    struct slice slice = place(trace, event, duration_ns);
    if (method >= 0)
        slice.name = profile_text(output->profile, event->values[method].text);
    trace->shown++;
    if (is_named(event, EVENT_CALL_SPAN)) {
        slice.category = event_types[EVENT_CALL].name;
        must(array_push(&trace->spans, slice));
        if (trace->spans.count == HELD_SPANS)
            release_spans(trace, HELD_SPANS / 2, output->file);
        return;
    }
    if (is_named(event, EVENT_CALL) && duration_ns >= CALL_SPAN_LEAST_NS)
        must(map_put(&trace->slow_calls, slice.key, 1));
    const char *instant = is_gauge(event) ? "C" : "i";
    write_event(trace, duration < 0 ? instant : "X", &slice, *event);
    text_drain(&trace->json->out, output->file);
}

static bool finish(struct output *output, struct error *error)
{
    (void)error;
    struct profile *profile = output->profile;
    struct trace *trace = trace_of(output);
    struct buffer *out = &trace->json->out;
    release_spans(trace, trace->spans.count, output->file);
    for (uint32_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        struct buffer name = {0};
        buffer_printf(&name, "%s %s", process->main, process->host);
        write_name(trace, "process_name", (struct slice){.pid = track_pid(trace, i + 1)},
                   buffer_string(&name));
        buffer_free(&name);
    }
    if (!trace->shown)
        texts_add(&profile->notices, "a trace shows traced calls and other timed events, and there "
                                     "are none. Record with trace=PATTERN.");
    struct texts warnings = profile_warnings(profile);
    for (size_t i = 0; i < warnings.count; i++) {
        struct slice notice = {warnings.items[i], "notice", track_pid(trace, profile->process),
                               .extent.from_us = profile->start_ns / 1000};
        buffer_text(begin(trace, "i", &notice), ",\"s\":\"g\"}");
    }
    texts_free(&warnings);
    buffer_text(out, "\n]}\n");
    text_flush(out, output->file);
    return true;
}

static void release(void *state)
{
    struct trace *trace = state;
    jsonl_free(trace->json);
    for (size_t i = 0; i < trace->tracks.count; i++)
        array_free(&trace->tracks.items[i]);
    array_free(&trace->tracks);
    map_free(&trace->track_numbers);
    map_free(&trace->first_with_pid);
    map_free(&trace->first_with_tid);
    map_free(&trace->slow_calls);
    array_free(&trace->spans);
    free(trace);
}

const struct format format_chrome = {
    .name = "chrome",
    .summary = "traced calls and pauses, for Perfetto and chrome://tracing",
    .extensions = {".trace.json", ".chrome.json", ".chrome", ".trace"},
    .needs = {.no_stacks = true},
    .event = take_event,
    .finish = finish,
    .release = release,
};
