/* Recordings at and past the reader's limits, and blocks that lie under a true checksum. */
#include "encoder/blocks.h"
#include "encoder/encoder.h"
#include "reader/bounds.h"
#include "schema/event_types.h"
#include "support/checked_events.h"
#include "support/transcript.h"
#include "support/unit.h"

#include <string.h>

static struct catalog catalog;

static struct stack deepest_stack(void)
{
    static uint32_t frames[STACK_MAX_DEPTH];
    uint32_t frame = catalog_add_symbol(&catalog, FRAME_NATIVE, "f", "");
    for (size_t i = 0; i < STACK_MAX_DEPTH; i++)
        frames[i] = frame;
    return (struct stack){frames, STACK_MAX_DEPTH};
}

static void add_sample(struct encoder *encoder, struct stack stack, uint32_t tid)
{
    uint32_t thread =
        catalog_add_thread(&catalog, (struct thread_identity){.name = "", .tid = tid});
    encoder_add(encoder, &(struct event){&event_types[EVENT_CPU], .thread = thread,
                                         .values = (union value[]){{.stack = stack}, {1}}});
}

/* The error, or "". */
static struct error read_checked(struct buffer *bytes)
{
    struct catalog read = {0};
    struct error error = {""};
    struct reader *reader = reader_new(&read, checking_listener(&read));
    if (reader_feed(reader, bytes->bytes, bytes->size, &error))
        ck_assert(reader_status(reader)->closed);
    reader_free(reader);
    catalog_free(&read);
    buffer_free(bytes);
    return error;
}

static struct buffer finish(struct encoder *encoder)
{
    struct buffer bytes = {0};
    ck_assert(encoder_flush(encoder, 0, 0, BLOCK_ENDS_RECORDING, &bytes));
    encoder_free(encoder);
    return bytes;
}

TEST(the_deepest_stack_is_read)
{
    struct encoder *encoder = encoder_new(&catalog);
    add_sample(encoder, deepest_stack(), 1);
    struct buffer bytes = finish(encoder);
    struct transcript read = transcribe_recording(bytes.bytes, bytes.size, bytes.size);
    size_t depth = 0;
    for (size_t i = 0; i < read.text.size; i++)
        depth += read.text.bytes[i] == '<';
    ck_assert_uint_eq(depth, STACK_MAX_DEPTH);
    transcript_free(&read);
    buffer_free(&bytes);
}

TEST(a_segment_fills_and_starts_afresh)
{
    struct encoder *encoder = encoder_new(&catalog);
    struct stack stack = deepest_stack();
    uint32_t threads = 0;
    while (!encoder_is_full(encoder))
        add_sample(encoder, stack, ++threads);
    ck_assert_uint_le(threads * sizeof *stack.frames * stack.depth, 8 << 20);
    ck_assert_uint_ge(encoder_pending_bytes(encoder), (size_t)threads * stack.depth);
    struct buffer bytes = {0};
    ck_assert(encoder_flush(encoder, 0, 0, BLOCK_ENDS_RECORDING, &bytes));
    ck_assert(!encoder_is_full(encoder));
    ck_assert_uint_eq(encoder_pending_bytes(encoder), 0);
    struct error error = read_checked(&bytes);
    ck_assert_str_eq(error.message, "");
    encoder_free(encoder);
}

TEST(too_long_a_text_is_refused)
{
    char *text = calloc(LIMIT_TEXT_BYTES + 2, 1);
    memset(text, 'a', LIMIT_TEXT_BYTES + 1);
    struct encoder *encoder = encoder_new(&catalog);
    encoder_add(encoder, &(struct event){&event_types[EVENT_NOTICE],
                                         .values = &(union value){.text = text}});
    struct buffer bytes = finish(encoder);
    struct error error = read_checked(&bytes);
    ck_assert_ptr_nonnull(strstr(error.message, "16 MiB a text"));
    free(text);
}

TEST(a_long_name_used_too_often_is_refused)
{
    enum {
        NAME_BYTES = 1 << 20
    };
    char *name = calloc(NAME_BYTES + 1, 1);
    memset(name, 'a', NAME_BYTES);
    struct encoder *encoder = encoder_new(&catalog);
    for (uint32_t tid = 0; tid <= LIMIT_SEGMENT_BYTES / NAME_BYTES; tid++) {
        uint32_t thread = catalog_add_thread(&catalog, (struct thread_identity){name, .tid = tid});
        encoder_add(encoder, &(struct event){&event_types[EVENT_THREAD_START], .thread = thread});
    }
    struct buffer bytes = finish(encoder);
    struct error error = read_checked(&bytes);
    ck_assert_ptr_nonnull(strstr(error.message, "passes a limit"));
    free(name);
}

#define COLUMN(...)                                                                                \
    {                                                                                              \
        .bytes = (uint8_t[]){__VA_ARGS__}, .size = sizeof((uint8_t[]){__VA_ARGS__})                \
    }

/* Row 0 is true: one event of a type "t" whose one field is a stack, here of one frame. */
static const struct {
    enum column column;
    size_t at;
    uint8_t value;
} lies[] = {{COLUMN_TIMES, 0, 0},
            {COLUMN_LANES, 0, 0},
            {COLUMN_LANES, 0, 4},
            {COLUMN_CHANGES, 0, 2},
            {COLUMN_DEPTHS, 0, 1},
            {COLUMN_PATHS, 0, STEP_FIRST},
            {COLUMN_PATHS, 1, STEP_NEW},
            {COLUMN_EDGES, 0, 1},
            {COLUMN_EDGES, 1, 1},
            {COLUMN_EDGES, 1, 2},
            {COLUMN_KINDS, 0, FRAME_KIND_COUNT},
            {COLUMN_VALUES, 0, EVENT_SAMPLED},
            {COLUMN_VALUES, 3, FIELD_KIND_COUNT},
            {COLUMN_REFERENCES, 2, 3},
            {COLUMN_TEXTS, 1, 'x'}};

TEST_LOOP(a_malformed_event_is_damage_and_is_not_passed_on, COUNT_OF(lies))
{
    struct buffer columns[COLUMN_COUNT] = {[COLUMN_LANES] = COLUMN(REFERENCE_NEW << 1),
                                           [COLUMN_TIMES] = COLUMN(0),
                                           [COLUMN_CHANGES] = COLUMN(1),
                                           [COLUMN_VALUES] = COLUMN(0, 1, 1, FIELD_STACK),
                                           [COLUMN_DEPTHS] = COLUMN(0),
                                           [COLUMN_PATHS] = COLUMN(STEP_NEW, STEP_END),
                                           [COLUMN_EDGES] = COLUMN(0, 0),
                                           [COLUMN_KINDS] = COLUMN(FRAME_C2),
                                           [COLUMN_BCIS] = COLUMN(6),
                                           [COLUMN_LINES] = COLUMN(14),
                                           [COLUMN_REFERENCES] =
                                               COLUMN(1, 1, 2, 2, 2, 2, 0, 1, 1, 2, 2, 2, 2),
                                           [COLUMN_TEXTS] = COLUMN('t', 0)};
    columns[lies[_i].column].bytes[lies[_i].at] = lies[_i].value;
    struct block_writer writer = {0};
    struct buffer bytes = {0};
    ck_assert(block_write(&writer, columns, 0, 0, BLOCK_LAST, &bytes));
    struct transcript read = transcribe_recording(bytes.bytes, bytes.size, bytes.size);
    ck_assert(read.readable);
    ck_assert_uint_eq(read.status.damaged_blocks, _i != 0);
    ck_assert_str_eq(buffer_string(&read.text),
                     _i ? "" : "t at 0 t=<t|t|t|t:7@5 kind 3>\nblock from 0 to 0\n");
    transcript_free(&read);
    block_writer_free(&writer);
    buffer_free(&bytes);
}
