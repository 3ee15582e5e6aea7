#include "base/varint.h"

#include "base/random.h"
#include "support/unit.h"

#include <string.h>

TEST(is_leb128)
{
    uint8_t bytes[VARINT_MAX_BYTES];
    ck_assert_uint_eq(varint_put(bytes, 127), 1);
    ck_assert_uint_eq(varint_put(bytes, 300), 2);
    ck_assert_mem_eq(bytes, "\xac\x02", 2);
    ck_assert_uint_eq(varint_put(bytes, UINT64_MAX), VARINT_MAX_BYTES);
}

TEST_LOOP(round_trips_whole_and_fails_cut, 64)
{
    uint64_t seed = _i, value = random_next(&seed) >> _i;
    uint8_t bytes[VARINT_MAX_BYTES];
    size_t size = varint_put(bytes, value);

    struct cursor whole = cursor_over(bytes, size);
    ck_assert_uint_eq(cursor_varint(&whole), value);
    ck_assert(!whole.failed && cursor_left(&whole) == 0);
    struct cursor cut = cursor_over(bytes, size - 1);
    cursor_varint(&cut);
    ck_assert(cut.failed);
}

TEST(refuses_a_number_that_never_ends)
{
    uint8_t bytes[2 * VARINT_MAX_BYTES];
    memset(bytes, 0xff, sizeof bytes);
    struct cursor cursor = cursor_over(bytes, sizeof bytes);
    ck_assert_uint_eq(cursor_varint(&cursor), 0);
    ck_assert(cursor.failed);
}

TEST(zigzag_keeps_small_numbers_small)
{
    ck_assert_uint_eq(zigzag(-1), 1);
    ck_assert_uint_eq(zigzag(1), 2);
    ck_assert_int_eq(unzigzag(zigzag(INT64_MIN)), INT64_MIN);
    ck_assert_int_eq(unzigzag(zigzag(INT64_MAX)), INT64_MAX);
}
