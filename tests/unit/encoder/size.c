#include "base/time.h"
#include "encoder/encoder.h"
#include "schema/event_types.h"
#include "support/unit.h"

enum {
    THREADS = 5000,
    ROUNDS_A_BLOCK = 20
};

TEST(threads_that_stay_where_they_are_cost_almost_no_bytes)
{
    struct catalog catalog = {0};
    uint32_t frames[50];
    uint32_t method = catalog_add_method(&catalog, (struct method){"A", "b", "()V", "A.java"});
    for (uint32_t i = 0; i < COUNT_OF(frames); i++)
        frames[i] = catalog_add_frame(&catalog, (struct frame){method, FRAME_C2, (int32_t)i, i});
    for (uint32_t tid = 1; tid <= THREADS; tid++)
        catalog_add_thread(&catalog, (struct thread_identity){"parked", .tid = tid});
    union value values[] = {{.stack = {frames, COUNT_OF(frames)}}, {50 * MILLISECOND}};
    struct event event = {&event_types[EVENT_CPU], .values = values};
    struct encoder *encoder = encoder_new(&catalog);
    struct buffer block = {0};
    for (int second = 0; second < 2; second++) {
        for (int round = 0; round < ROUNDS_A_BLOCK; round++, event.time_ns += 50 * MILLISECOND)
            for (event.thread = 1; event.thread <= THREADS; event.thread++)
                encoder_add(encoder, &event);
        block.size = 0;
        ck_assert(encoder_flush(encoder, 0, 0, BLOCK_CONTINUES, &block));
        ck_assert(!encoder_is_full(encoder));
    }
    ck_assert_uint_lt(block.size, 200);
    encoder_free(encoder);
    buffer_free(&block);
    catalog_free(&catalog);
}
