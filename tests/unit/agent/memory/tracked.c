#include "agent/memory/tracked.h"

#include "agent/engine.h"
#include "schema/event_types.h"
#include "support/unit.h"

static void add(const char *class_name, uint64_t bytes, struct stack stack, uint32_t thread)
{
    union value values[LIVE_FIELDS] = {[SAMPLE_STACK].stack = stack,
                                       [SAMPLE_WEIGHT].number = bytes,
                                       [ALLOC_COUNT].number = bytes / 100,
                                       [ALLOC_CLASS].text = class_name};
    static uint64_t random = 1;
    if (tracked_draw_lot(&values[SAMPLE_WEIGHT].number, &values[ALLOC_COUNT].number, &random))
        tracked_add(&(struct event){&event_types[EVENT_LIVE], .thread = thread, .values = values},
                    NULL, 0);
}

TEST(thinning_bounds_the_table_and_keeps_the_totals)
{
    add("Huge", 1 << 30, (struct stack){0}, 0);
    for (int i = 0; i < 500000; i++)
        add("Small", 1000, (struct stack){0}, 0);
    ck_assert_uint_le(tracked.count, 16384);
    ck_assert_uint_eq(tracked.items[0]->bytes, 1 << 30);
    double bytes = 0;
    double count = 0;
    for (size_t i = 1; i < tracked.count; i++) {
        bytes += (double)tracked.items[i]->bytes;
        count += (double)tracked.items[i]->count;
    }
    ck_assert_double_eq_tol(bytes, 5e8, 2e7);
    ck_assert_double_eq_tol(count, 5e6, 2e5);
}

TEST(deep_stacks_are_bounded_by_their_bytes)
{
    static uint32_t frames[2048];
    for (int i = 0; i < 20000; i++)
        add("Deep", 1000, (struct stack){frames, COUNT_OF(frames)}, 0);
    ck_assert_uint_gt(tracked.count, 100);
    ck_assert_uint_le(tracked.count * sizeof frames, 7 << 20);
}

TEST(objects_keep_their_names_when_the_catalog_is_emptied)
{
    struct catalog *catalog = engine_catalog();
    catalog_add_symbol(catalog, FRAME_NATIVE, "unused", "");
    uint32_t method =
        catalog_add_method(catalog, (struct method){"Shop", "checkout", "()V", "Shop.java"});
    uint32_t frame = catalog_add_frame(catalog, (struct frame){method, FRAME_C2, 7, 42});
    catalog_add_thread(catalog, (struct thread_identity){.name = "unused"});
    uint32_t thread = catalog_add_thread(catalog, (struct thread_identity){"worker", .java_id = 9});
    add("Order", 1 << 30, (struct stack){&frame, 1}, thread);

    struct catalog old = *catalog;
    *catalog = (struct catalog){0};
    tracked_move(&old);
    catalog_free(&old);

    const struct tracked_object *object = tracked.items[tracked.count - 1];
    const struct frame *moved = catalog_frame(catalog, object->frames[0]);
    ck_assert_uint_eq(intern_count(&catalog->frames), 1);
    ck_assert_uint_eq(moved->line, 42);
    ck_assert_str_eq(catalog_method(catalog, moved->method)->name, "checkout");
    ck_assert_str_eq(catalog_thread(catalog, object->thread)->name, "worker");
    ck_assert_str_eq(object->class_name, "Order");
}
