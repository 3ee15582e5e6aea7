#include "base/intern.h"

#include "support/unit.h"

#include <string.h>

TEST(ids_are_dense_and_copies_never_move)
{
    struct intern table = {0};
    const void *first = intern_get(&table, intern_add(&table, "first", 5));
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t id = 2; id <= 20000; id++)
            if (intern_add(&table, &id, sizeof id) != id)
                ck_abort_msg("%u has another id", id);
    ck_assert_uint_eq(intern_count(&table), 20000);
    ck_assert_ptr_eq(intern_get(&table, 1), first);
    ck_assert_str_eq(first, "first");
    intern_free(&table);
}

TEST(copies_of_any_size_are_whole_aligned_and_ended)
{
    static const size_t sizes[] = {0, 1, 7, 8, 32759, 32760, 3, 100000, 4};
    static char bytes[100000];
    memset(bytes, 'x', sizeof bytes);
    struct intern table = {0};
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++)
        ck_assert_uint_eq(intern_add(&table, bytes, sizes[i]), i + 1);
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *copy = intern_get(&table, i + 1);
        ck_assert_uint_eq(intern_size(&table, i + 1), sizes[i]);
        ck_assert_uint_eq(strlen(copy), sizes[i]);
        ck_assert_uint_eq((uintptr_t)copy % 8, 0);
    }
    ck_assert_uint_gt(intern_bytes(&table), 165000);
    intern_free(&table);
}
