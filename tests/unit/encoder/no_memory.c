/* The encoder runs inside the application, so each of its allocations must be allowed to fail. */
#include "encoder/encoder.h"
#include "schema/event_types.h"
#include "schema/layout.h"
#include "support/transcript.h"
#include "support/unit.h"

#include <string.h>

static long allocations_left = -1;

static bool fails(void)
{
    return allocations_left >= 0 && allocations_left-- == 0;
}

/* The linker sends this program's calls here: see src/encoder/local.mk. */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size)
{
    return fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    return fails() ? NULL : __real_realloc(old, size);
}

TEST(a_failed_allocation_loses_one_block_and_no_more)
{
    struct catalog catalog = {0};
    uint32_t frames[100];
    uint32_t method = catalog_add_method(&catalog, (struct method){"A", "b", "()V", "A.java"});
    for (uint32_t i = 0; i < COUNT_OF(frames); i++)
        frames[i] = catalog_add_frame(&catalog, (struct frame){method, FRAME_C2, (int32_t)i, i});
    struct event event = {
        &event_types[EVENT_ALLOC], 0,
        catalog_add_thread(&catalog, (struct thread_identity){.name = "main"}),
        catalog_add_labels(&catalog, &(struct label){"key", "value"}, 1),
        (union value[]){{.stack = {frames, COUNT_OF(frames)}}, {8}, {1}, {.text = "int[]"}}};
    struct buffer expected = {0};
    transcribe_event(&expected, &catalog, &event);
    transcribe_block(&expected, 0, 0);

    long failures = 0;
    for (bool failed = true; failed; failures += failed) {
        struct buffer bytes = {0};
        struct encoder *encoder = encoder_new(&catalog);
        allocations_left = failures;
        encoder_add(encoder, &event);
        bool flushed = encoder_flush(encoder, 0, 0, BLOCK_CONTINUES, &bytes);
        failed = allocations_left < 0;
        allocations_left = -1;
        ck_assert(flushed != failed);
        if (failed) {
            encoder_add(encoder, &event);
            ck_assert(encoder_flush(encoder, 0, 0, BLOCK_CONTINUES, &bytes));
        }
        struct transcript read = transcribe_recording(bytes.bytes, bytes.size, bytes.size);
        ck_assert(strcmp(buffer_string(&read.text), buffer_string(&expected)) == 0);
        transcript_free(&read);
        encoder_free(encoder);
        buffer_free(&bytes);
    }
    ck_assert_int_gt(failures, COLUMN_COUNT);
    buffer_free(&expected);
    catalog_free(&catalog);
}
