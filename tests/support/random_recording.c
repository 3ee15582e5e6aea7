#include "random_recording.h"

#include "base/random.h"
#include "base/time.h"
#include "encoder/encoder.h"
#include "schema/event_types.h"
#include "transcript.h"

#include <stdio.h>

enum {
    MOST_FRAMES = 40,
    STACKS = 3
};

struct generator {
    uint64_t state;
    int64_t time_ns;
    uint64_t variety; /* of methods, sites and threads */
    struct catalog catalog;
    uint32_t frames[STACKS][MOST_FRAMES], depths[STACKS];
    struct field_type wide_fields[EVENT_MAX_FIELDS];
    struct event_type wide_type;
};

static const struct field_type every_kind[] = {
    {"count", FIELD_COUNT},     {"duration", FIELD_DURATION}, {"bytes", FIELD_BYTES},
    {"integer", FIELD_INTEGER}, {"boolean", FIELD_BOOLEAN},   {"real", FIELD_REAL},
    {"text", FIELD_TEXT},       {"stack", FIELD_STACK},       {"other_stack", FIELD_STACK}};
static const struct event_type mixed_type = {
    "mixed", "Mixed", "Test", "Every kind", 0, 1, COUNT_OF(every_kind), every_kind};
static const struct event_type bare_type = {"bare", "", "", "", 0, 0, 0, NULL};

static uint32_t below(struct generator *generator, uint64_t bound)
{
    return (uint32_t)random_below(&generator->state, bound);
}

static uint64_t any_number(struct generator *generator)
{
    return below(generator, 2) ? 1000000 : random_next(&generator->state) >> below(generator, 64);
}

static const char *any_text(struct generator *generator)
{
    static const char *const odd[] = {"", "a;b", "two\nlines", "<b>&\"", "漢字", "🔥"};
    char text[32];
    int size = snprintf(text, sizeof text, "%s%.0u", odd[below(generator, COUNT_OF(odd))],
                        below(generator, generator->variety));
    return catalog_text(&generator->catalog, text, (size_t)size);
}

static uint32_t any_frame(struct generator *generator)
{
    uint32_t known = intern_count(&generator->catalog.methods);
    struct frame frame = {.method = 1 + below(generator, generator->variety)};
    if (frame.method > known)
        frame.method = catalog_add_method(
            &generator->catalog, (struct method){any_text(generator), any_text(generator),
                                                 any_text(generator), any_text(generator)});
    frame.kind = below(generator, 4) ? FRAME_C2 : below(generator, FRAME_KIND_COUNT);
    frame.bci = (int32_t)below(generator, generator->variety) - 1;
    frame.line = below(generator, 2);
    if (!below(generator, 50)) {
        frame.bci = (int32_t)any_number(generator);
        frame.line = (uint32_t)any_number(generator);
    }
    return catalog_add_frame(&generator->catalog, frame);
}

static void change_a_stack(struct generator *generator)
{
    uint32_t which = below(generator, STACKS);
    uint32_t kept = below(generator, generator->depths[which] + 1);
    generator->depths[which] = below(generator, MOST_FRAMES + 1);
    for (uint32_t i = kept; i < generator->depths[which]; i++)
        generator->frames[which][i] = any_frame(generator);
}

static union value any_value(struct generator *generator, enum field_kind kind)
{
    uint32_t which = below(generator, STACKS);
    if (kind == FIELD_STACK)
        return (union value){.stack = {generator->frames[which], generator->depths[which]}};
    if (kind == FIELD_TEXT)
        return (union value){.text = any_text(generator)};
    return (union value){.number =
                             kind == FIELD_BOOLEAN ? below(generator, 2) : any_number(generator)};
}

static struct event any_event(struct generator *generator, union value *values)
{
    const struct event_type *types[] = {&mixed_type, &bare_type, &event_types[EVENT_SETTING],
                                        &generator->wide_type};
    struct event event = {.type = &event_types[EVENT_CPU], .values = values};
    if (!below(generator, 3))
        event.type = types[below(generator, COUNT_OF(types))];
    generator->time_ns += (int64_t)below(generator, 3 * MILLISECOND) - MILLISECOND;
    event.time_ns = below(generator, 50) ? generator->time_ns : (int64_t)any_number(generator);
    uint32_t thread = below(generator, generator->variety);
    if (thread)
        event.thread = catalog_add_thread(&generator->catalog,
                                          (struct thread_identity){thread % 3 ? "worker" : "漢;",
                                                                   thread, thread / 2, thread % 2});
    struct label labels[] = {{"key", any_text(generator)}, {any_text(generator), "value"}};
    if (!below(generator, 4))
        event.labels = catalog_add_labels(&generator->catalog, labels, 1 + below(generator, 2));
    if (below(generator, 2))
        change_a_stack(generator);
    for (uint32_t i = 0; i < event.type->field_count; i++)
        values[i] = any_value(generator, event.type->fields[i].kind);
    return event;
}

struct random_recording random_recording(uint64_t seed, size_t block_count, size_t most_events)
{
    struct generator generator = {.state = seed, .time_ns = 1700000000 * SECOND};
    generator.variety = UINT64_C(2) << seed % 9;
    for (size_t i = 0; i < EVENT_MAX_FIELDS; i++)
        generator.wide_fields[i] = (struct field_type){"n", FIELD_BOOLEAN};
    generator.wide_type =
        (struct event_type){"wide", "", "", "", 0, 7, EVENT_MAX_FIELDS, generator.wide_fields};
    struct random_recording recording = {0};
    struct encoder *encoder = encoder_new(&generator.catalog);
    for (size_t i = 1; i <= block_count; i++) {
        struct written_block block = {.start = recording.bytes.size,
                                      .text_start = recording.text.size};
        int64_t from_ns = generator.time_ns;
        for (uint32_t left = below(&generator, most_events + 1); left; left--) {
            union value values[EVENT_MAX_FIELDS];
            struct event event = any_event(&generator, values);
            encoder_add(encoder, &event);
            transcribe_event(&recording.text, &generator.catalog, &event);
        }
        enum block_end end = i == block_count ? BLOCK_ENDS_RECORDING
                             : i % 3 == 0     ? BLOCK_ENDS_SEGMENT
                                              : BLOCK_CONTINUES;
        transcribe_block(&recording.text, from_ns, generator.time_ns);
        bool flushed = encoder_flush(encoder, from_ns, generator.time_ns, end, &recording.bytes);
        block.end = recording.bytes.size;
        block.text_end = recording.text.size;
        block.ends_segment = end != BLOCK_CONTINUES;
        if (!flushed || !array_push(&recording.blocks, block))
            abort();
    }
    encoder_free(encoder);
    catalog_free(&generator.catalog);
    return recording;
}

void random_recording_free(struct random_recording *recording)
{
    buffer_free(&recording->bytes);
    buffer_free(&recording->text);
    array_free(&recording->blocks);
}
