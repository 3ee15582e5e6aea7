#include "model/call_edges.h"
#include "schema/event_types.h"
#include "support/unit.h"

#include <stdio.h>
#include <string.h>

static struct catalog catalog;
static struct calls calls = {.catalog = &catalog};

/* Each letter of the path is a method of the class T, and a dash is the marker. */
static void add(const char *path, const char *threw, uint64_t count, uint64_t each_ns,
                uint64_t self_ns)
{
    uint32_t frames[CALLS_MAX_DEPTH], depth = 0;
    for (; path[depth]; depth++) {
        struct method method = {"T", (char[]){path[depth], 0}, "()V", ""};
        struct frame frame = {catalog_add_method(&catalog, method), FRAME_JAVA, -1, 0};
        frames[depth] = path[depth] == '-'
                            ? catalog_add_symbol(&catalog, FRAME_MARKER, MARKER_TRUNCATED, "")
                            : catalog_add_frame(&catalog, frame);
    }
    char histogram[64];
    snprintf(histogram, sizeof histogram, "%d:%d", (int)each_ns, (int)count);
    union value values[] = {[CALLS_PATH].stack = {frames, depth},
                            [CALLS_METHOD].text = "",
                            [CALLS_THREW].text = threw,
                            [CALLS_COUNT].number = count,
                            [CALLS_TOTAL].number = count * each_ns,
                            [CALLS_SELF].number = self_ns,
                            [CALLS_MAX].number = each_ns,
                            [CALLS_HISTOGRAM].text = histogram};
    calls_add(&calls, &(struct event){&event_types[EVENT_CALLS], .values = values});
}

TEST(periods_and_outcomes_add_up)
{
    add("a", "", 90, 10, 900);
    add("a", "Rare", 1, 5000, 5000);
    add("a", "Common", 4, 50, 200);
    add("a", "Common", 5, 50, 250);
    const struct call_figures *figures = &calls_method(&calls, "T.a")->figures;
    ck_assert_uint_eq(figures->calls, 100);
    ck_assert_uint_eq(figures->threw, 10);
    ck_assert_uint_eq(figures->total_ns, 6350);
    ck_assert_str_eq(figures->exceptions.items[0].class_name, "Common");
    ck_assert_uint_eq(figures->exceptions.items[0].count, 9);
    ck_assert_uint_eq(calls_percentile_ns(figures, 0.5), 10);
    ck_assert_uint_eq(calls_percentile_ns(figures, 0.99), 50);
    ck_assert_uint_eq(calls_percentile_ns(figures, 0.999), 5000);
    ck_assert_ptr_null(calls_method(&calls, "T.b"));
    calls_free(&calls);
}

TEST(recursion_counts_its_time_once)
{
    add("abab", "", 1, 10, 10);
    add("aba", "", 1, 20, 10);
    add("ab", "", 1, 30, 10);
    add("a", "", 1, 40, 10);
    const struct traced_method *method = calls_method(&calls, "T.a");
    ck_assert_uint_eq(method->figures.total_ns, 40);
    ck_assert_uint_eq(method->figures.self_ns, 20);
    ck_assert_uint_eq(method->summed_ns, 60);

    struct call_edges edges = calls_edges(&calls);
    ck_assert_uint_eq(edges.count, 2);
    ck_assert_str_eq(calls.methods.items[edges.items[0].callee].name, "T.b");
    ck_assert_uint_eq(edges.items[0].calls, 2);
    ck_assert_uint_eq(edges.items[0].total_ns, 30);
    array_free(&edges);
    calls_free(&calls);
}

TEST(truncated_calls_count_but_have_no_caller)
{
    add("-a", "", 1, 10, 10);
    add("-aa", "", 2, 5, 10);
    ck_assert_uint_eq(calls_method(&calls, "T.a")->figures.calls, 3);
    ck_assert_uint_eq(calls_edges(&calls).count, 0);
    size_t count;
    free(calls_ranking(&calls, &count));
    ck_assert_uint_eq(count, 1);
    calls_free(&calls);
}
