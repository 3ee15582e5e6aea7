/* recode INPUT [OUTPUT]: encodes a profile's events again as the agent does, with a flush for each
 * second, reads the result back, and prints a figure on each line: name, unit and value. */
#include "base/time.h"
#include "encoder/encoder.h"
#include "reader/input.h"

#include <stdio.h>
#include <string.h>

enum {
    ROUNDS = 5,
    REPEATED_DEPTH = 100,
    REPEATS = 200000,
    FEED_BYTES = 64 << 10
};

static struct catalog catalog;
static ARRAY(struct event) events;
static struct intern copies;
static size_t samples;

static const void *keep(const void *bytes, size_t size)
{
    uint32_t id = intern_add(&copies, bytes, size);
    if (!id)
        abort();
    return intern_get(&copies, id);
}

static void keep_event(void *context, const struct event *event)
{
    (void)context;
    union value values[EVENT_MAX_FIELDS];
    for (uint32_t i = 0; i < event->type->field_count; i++) {
        union value *value = &values[i];
        *value = event->values[i];
        if (event->type->fields[i].kind == FIELD_TEXT)
            value->text = keep(value->text, strlen(value->text));
        else if (event->type->fields[i].kind == FIELD_STACK && value->stack.depth)
            value->stack.frames = keep(value->stack.frames, value->stack.depth * sizeof(uint32_t));
    }
    struct event copy = *event;
    copy.values = keep(values, event->type->field_count * sizeof *values);
    samples += (event->type->flags & EVENT_SAMPLED) != 0;
    if (!array_push(&events, copy))
        abort();
}

static void ignore_event(void *context, const struct event *event)
{
    (void)context, (void)event;
}

static int by_time(const void *one, const void *other)
{
    int64_t first = ((const struct event *)one)->time_ns;
    int64_t second = ((const struct event *)other)->time_ns;
    return (first > second) - (first < second);
}

static int64_t cpu_ns(void)
{
    return clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

struct encoding {
    struct buffer bytes;
    size_t segments, blocks;
    int64_t total_ns, flush_ns;
};

static struct encoding encode(void)
{
    struct encoding result = {.total_ns = -cpu_ns()};
    struct encoder *encoder = encoder_new(&catalog);
    int64_t from_ns = events.items[0].time_ns;
    for (size_t i = 0; i < events.count; i++) {
        encoder_add(encoder, &events.items[i]);
        bool last = i + 1 == events.count;
        int64_t to_ns = events.items[i].time_ns;
        if (!last && to_ns - from_ns < SECOND)
            continue;
        enum block_end end = last                       ? BLOCK_ENDS_RECORDING
                             : encoder_is_full(encoder) ? BLOCK_ENDS_SEGMENT
                                                        : BLOCK_CONTINUES;
        result.flush_ns -= cpu_ns();
        if (!encoder_flush(encoder, from_ns, to_ns, end, &result.bytes))
            abort();
        result.flush_ns += cpu_ns();
        result.blocks++;
        result.segments += end != BLOCK_CONTINUES;
        from_ns = to_ns;
    }
    encoder_free(encoder);
    result.total_ns += cpu_ns();
    return result;
}

static int64_t decode_ns(const struct buffer *bytes)
{
    int64_t start_ns = cpu_ns();
    struct catalog decoded = {0};
    struct reader *reader = reader_new(&decoded, (struct reader_listener){.event = ignore_event});
    struct error error;
    for (size_t at = 0; at < bytes->size; at += FEED_BYTES)
        reader_feed(reader, bytes->bytes + at,
                    bytes->size - at < FEED_BYTES ? bytes->size - at : FEED_BYTES, &error);
    if (!reader_finish(reader, &error) || !reader_status(reader)->closed)
        abort();
    reader_free(reader);
    catalog_free(&decoded);
    return cpu_ns() - start_ns;
}

static double repeated_stack_ns(void)
{
    const struct event *event = events.items, *last = event + events.count - 1;
    while (event < last && !((event->type->flags & EVENT_SAMPLED) &&
                             event->values[SAMPLE_STACK].stack.depth >= REPEATED_DEPTH))
        event++;
    struct encoder *encoder = encoder_new(&catalog);
    struct event repeat = *event;
    int64_t start_ns = cpu_ns();
    for (int i = 0; i < REPEATS; i++, repeat.time_ns += MILLISECOND)
        encoder_add(encoder, &repeat);
    int64_t total_ns = cpu_ns() - start_ns;
    encoder_free(encoder);
    return (double)total_ns / REPEATS;
}

int main(int argc, char **argv)
{
    struct reader_status status;
    struct error error = {"usage: recode INPUT [OUTPUT], where INPUT has samples"};
    if (argc < 2 ||
        !input_read(argv[1], &catalog, (struct reader_listener){.event = keep_event}, &status,
                    &error) ||
        !samples) {
        report("%s", error.message);
        return 1;
    }
    qsort(events.items, events.count, sizeof *events.items, by_time);
    printf("samples\tcount\t%zu\n", samples);
    printf("input\tbytes a sample\t%.2f\n", (double)status.bytes / (double)samples);
    for (int round = 0; round < ROUNDS; round++) {
        struct encoding result = encode();
        printf("size\tbytes a sample\t%.2f\n", (double)result.bytes.size / (double)samples);
        printf("segments\tcount\t%zu\n", result.segments);
        printf("encode\tns a sample\t%.0f\n", (double)result.total_ns / (double)samples);
        printf("flush\tus\t%.0f\n", (double)result.flush_ns / MICROSECOND / (double)result.blocks);
        printf("decode\tns a sample\t%.0f\n", (double)decode_ns(&result.bytes) / (double)samples);
        printf("repeated stack\tns a sample\t%.0f\n", repeated_stack_ns());
        FILE *file = argc > 2 && !round ? fopen(argv[2], "we") : NULL;
        if (file && (fwrite(result.bytes.bytes, result.bytes.size, 1, file) != 1 || fclose(file)))
            abort();
        buffer_free(&result.bytes);
    }
    return 0;
}
