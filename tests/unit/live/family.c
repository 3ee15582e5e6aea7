#include "live/family.h"
#include "base/time.h"
#include "support/unit.h"

static const char *add(struct family *family, const char *label, uint64_t amount, int64_t now_ns)
{
    struct family_series *series = family_series(family, label, true, now_ns);
    series->sum += amount;
    return series->label;
}

TEST(a_full_family_gives_up_only_series_that_are_empty_or_idle)
{
    struct family family = {"work_total", "Work", "name", .limit = 2};
    add(&family, "busy", 1, 0);
    add(&family, "unused", 0, 0);
    ck_assert_str_eq(add(&family, "second", 2, SECOND), "second");
    ck_assert_str_eq(add(&family, "third", 4, 599 * SECOND), FAMILY_OTHER);
    ck_assert_str_eq(add(&family, "\"late\"\\\n", 8, 600 * SECOND), "\"late\"\\\n");

    struct buffer out = {0};
    family_write(&family, &out);
    ck_assert_str_eq(buffer_string(&out), "# HELP sampler_work_total Work.\n"
                                          "# TYPE sampler_work_total counter\n"
                                          "sampler_work_total{name=\"[other]\"} 4\n"
                                          "sampler_work_total{name=\"second\"} 2\n"
                                          "sampler_work_total{name=\"\\\"late\\\"\\\\\\n\"} 8\n");
    buffer_free(&out);
    family_free(&family);
}
