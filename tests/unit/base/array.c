#include "base/array.h"

#include "support/unit.h"

#include <stdint.h>

TEST(keeps_its_items_as_it_grows)
{
    ARRAY(int) numbers = {0};
    for (int i = 0; i < 1000; i++)
        ck_assert(array_push(&numbers, 3 * i));
    ck_assert_uint_eq(numbers.count, 1000);
    for (size_t i = 0; i < numbers.count; i++)
        ck_assert_int_eq(numbers.items[i], 3 * i);
    array_free(&numbers);
    ck_assert_uint_eq(array_bytes(&numbers), 0);
}

TEST(is_unchanged_by_a_size_that_overflows)
{
    ARRAY(uint64_t) numbers = {0};
    ck_assert(array_push(&numbers, 7));
    size_t capacity = numbers.capacity;
    ck_assert(!array_reserve(&numbers, SIZE_MAX / 8 + 2));
    ck_assert_uint_eq(numbers.capacity, capacity);
    ck_assert_uint_eq(numbers.items[0], 7);
    array_free(&numbers);
}
