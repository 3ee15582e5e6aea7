#include "base/quantity.h"

#include "base/array.h"
#include "base/nearest.h"
#include "base/random.h"
#include "support/unit.h"

static const struct {
    enum quantity_kind kind;
    const char *text;
    int64_t amount; /* -1 if it is refused */
} rows[] = {
    {QUANTITY_TIME, "0.5ms", 500000},
    {QUANTITY_TIME, "10 MS", 10000000},
    {QUANTITY_TIME, ".25s", 250000000},
    {QUANTITY_TIME, "1d", 86400000000000},
    {QUANTITY_TIME, "0", 0},
    {QUANTITY_TIME, "0.1ns", 1},
    {QUANTITY_TIME, "10", -1},
    {QUANTITY_TIME, "ms", -1},
    {QUANTITY_TIME, "-1ms", -1},
    {QUANTITY_TIME, "1.2.3s", -1},
    {QUANTITY_TIME, "999999d", -1},
    {QUANTITY_SIZE, "1.5K", 1536},
    {QUANTITY_SIZE, "2MiB", 2 << 20},
    {QUANTITY_SIZE, "4096", 4096},
    {QUANTITY_PERCENT, "0.5%", 5000},
    {QUANTITY_COUNT, "1.5", -1},
    {QUANTITY_COUNT, "", -1},
    {QUANTITY_COUNT, "99999999999999999999", -1},
};

TEST_LOOP(amounts_are_read_as_people_write_them, COUNT_OF(rows))
{
    int64_t amount = -1;
    ck_assert_int_eq(quantity_parse(rows[_i].kind, rows[_i].text, &amount), rows[_i].amount >= 0);
    ck_assert_int_eq(amount, rows[_i].amount);
}

TEST_LOOP(printed_amounts_parse_to_the_same, 4)
{
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        int64_t amount = (int64_t)random_below(&seed, 1000) * (i % 2 ? 1000000 : 1024) + i % 3 / 2;
        int64_t parsed = -1;
        ck_assert(quantity_parse(_i, quantity_format(_i, amount).text, &parsed));
        ck_assert_int_eq(parsed, amount);
    }
}

TEST(a_swap_is_one_slip)
{
    ck_assert_uint_eq(edit_distance("detph", "Depth"), 1);
    ck_assert_uint_eq(edit_distance("kitten", "sitting"), 3);
    ck_assert_uint_eq(edit_distance("", "idle"), 4);
}
