/* Unit tests. Each file under tests/unit is a program whose tests register themselves:
 *
 *     TEST(empty_map_has_no_keys)
 *     {
 *         ck_assert_uint_eq(map_get(&(struct map){0}, 7), 0);
 *     }
 *
 * Every test runs in a process of its own, in a scratch folder. */
#pragma once

#include <check.h>

/* Runs the body `count` times, with `_i` from 0: for seeds and for rows of a table. */
#define TEST_LOOP(name, count)                                                                     \
    static void name##_fn(int _i __attribute__((unused)));                                         \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        static const TTest test = {#name, name##_fn, __FILE__, __LINE__};                          \
        unit_register(&test, count);                                                               \
    }                                                                                              \
    static void name##_fn(int _i __attribute__((unused)))

#define TEST(name) TEST_LOOP(name, 1)

void unit_register(const TTest *test, int count);
