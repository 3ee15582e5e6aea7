#include "schema/catalog.h"

#include "support/unit.h"

TEST(methods_are_equal_by_their_texts_and_own_them)
{
    struct catalog catalog = {0};
    char name[] = "get";
    uint32_t id = catalog_add_method(&catalog, (struct method){"Map", name, "()V", "Map.java"});
    name[0] = 's';
    ck_assert_str_eq(catalog_method(&catalog, id)->name, "get");
    ck_assert_uint_eq(
        catalog_add_method(&catalog, (struct method){"Map", "get", "()V", "Map.java"}), id);
    ck_assert_uint_eq(
        catalog_add_method(&catalog, (struct method){"Map", "get", "(I)V", "Map.java"}), id + 1);
    catalog_free(&catalog);
}

TEST(frames_of_one_method_differ_by_kind_and_position)
{
    struct catalog catalog = {0};
    uint32_t id = catalog_add_symbol(&catalog, FRAME_NATIVE, "poll", "libc.so.6");
    struct frame frame = *catalog_frame(&catalog, id);
    ck_assert_str_eq(catalog_method(&catalog, frame.method)->file, "libc.so.6");
    ck_assert_int_eq(frame.bci, -1);
    ck_assert_uint_eq(catalog_add_frame(&catalog, frame), id);
    frame.kind = FRAME_JVM;
    ck_assert_uint_eq(catalog_add_frame(&catalog, frame), id + 1);
    frame.bci = 0;
    ck_assert_uint_eq(catalog_add_frame(&catalog, frame), id + 2);
    ck_assert_uint_eq(catalog_add_frame(&catalog, (struct frame){0}), 0);
    catalog_free(&catalog);
}

TEST(a_renamed_thread_is_a_new_identity)
{
    struct catalog catalog = {0};
    struct thread_identity thread = {.name = "main", .java_id = 1, .tid = 7};
    uint32_t id = catalog_add_thread(&catalog, thread);
    ck_assert_uint_eq(catalog_add_thread(&catalog, thread), id);
    thread.name = "renamed";
    ck_assert_uint_ne(catalog_add_thread(&catalog, thread), id);
    ck_assert_str_eq(catalog_thread(&catalog, id)->name, "main");
    catalog_free(&catalog);
}

TEST(label_sets_come_back_whole_and_no_labels_are_id_0)
{
    struct catalog catalog = {0};
    const struct label labels[] = {{"route", "/cart"}, {"tenant", ""}};
    size_t count;
    const struct label *kept =
        catalog_labels(&catalog, catalog_add_labels(&catalog, labels, 2), &count);
    ck_assert_uint_eq(count, 2);
    ck_assert_ptr_eq(kept[0].value, catalog_text(&catalog, "/cart", 5));
    ck_assert_str_eq(kept[1].key, "tenant");
    ck_assert_uint_eq(catalog_add_labels(&catalog, labels, 0), 0);
    ck_assert_ptr_null(catalog_labels(&catalog, 0, &count));
    ck_assert_uint_eq(count, 0);
    catalog_free(&catalog);
}
