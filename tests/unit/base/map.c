#include "base/map.h"

#include "base/random.h"
#include "support/unit.h"

TEST(empty_map_has_no_keys)
{
    struct map map = {0};
    map_remove(&map, 7);
    ck_assert_uint_eq(map_get(&map, 0), 0);
    ck_assert_uint_eq(map_get(&map, 7), 0);
}

TEST_LOOP(agrees_with_an_array_through_puts_and_removals, 20)
{
    enum {
        KEYS = 500
    };
    uint32_t expected[KEYS] = {0};
    uint64_t seed = _i;
    unsigned shift = 3 * _i % 55;
    struct map map = {0};

    for (uint32_t step = 1; step <= 5000; step++) {
        uint64_t key = random_below(&seed, KEYS);
        expected[key] = random_below(&seed, 3) ? step : 0;
        if (!expected[key])
            map_remove(&map, key << shift);
        else if (!map_put(&map, key << shift, step))
            ck_abort_msg("out of memory");
    }
    size_t count = 0;
    for (uint64_t key = 0; key < KEYS; key++) {
        ck_assert_uint_eq(map_get(&map, key << shift), expected[key]);
        count += expected[key] != 0;
    }
    ck_assert_uint_eq(map.count, count);
    map_free(&map);
}
