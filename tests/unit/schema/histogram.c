#include "schema/histogram.h"
#include "base/random.h"
#include "support/unit.h"

static int rising(const void *left, const void *right)
{
    uint64_t first = *(const uint64_t *)left, second = *(const uint64_t *)right;
    return (first > second) - (first < second);
}

TEST_LOOP(percentiles_are_within_two_percent_after_a_trip_through_text, 20)
{
    enum {
        COUNT = 1000
    };
    uint64_t seed = (uint64_t)_i, durations[COUNT];
    struct histogram written = {0}, read = {0};
    for (size_t i = 0; i < COUNT; i++) {
        durations[i] = random_next(&seed) >> (3 * _i + random_below(&seed, 6));
        ck_assert_uint_lt(histogram_bucket(durations[i]), 1 << HISTOGRAM_BUCKET_BITS);
        ck_assert(histogram_add(&written, histogram_bucket(durations[i]), 1));
    }
    struct buffer text = {0};
    histogram_format(&written, &text);
    ck_assert(histogram_add_text(&read, buffer_string(&text)));
    ck_assert_uint_eq(histogram_count_up_to(&read, UINT64_MAX), COUNT);

    qsort(durations, COUNT, sizeof *durations, rising);
    for (size_t rank = 1; rank <= COUNT; rank++) {
        double truth = (double)durations[rank - 1];
        uint32_t bucket = histogram_bucket_at(&read, (double)rank / COUNT);
        ck_assert_double_eq_tol((double)histogram_middle_ns(bucket), truth, truth * 0.016 + 1e-9);
    }
    buffer_free(&text);
    histogram_free(&written);
    histogram_free(&read);
}
