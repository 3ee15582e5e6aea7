/* Simulated runs: each of 200 methods has a share that falls with its rank. */
#include "model/diff.h"
#include "base/random.h"
#include "base/time.h"
#include "schema/event_types.h"
#include "support/unit.h"

#include <math.h>
#include <stdio.h>

enum {
    METHOD_COUNT = 200,
    PLANTED = 20
};

struct run {
    int64_t duration_ns, interval_ns;
    double planted_share; /* of extra time in one cool method */
    bool bursts;          /* extra time in another, in lumps of 100 ms */
    double idle_share;    /* of the time, lost to other processes */
};

static struct catalog catalog;

static double uniform(uint64_t *state)
{
    return (double)random_next(state) / 0x1p64;
}

static void add_sample(struct profile *profile, int64_t time_ns, int method, struct run run)
{
    char name[16];
    snprintf(name, sizeof name, "m%d", method);
    uint32_t frames[] = {catalog_add_symbol(&catalog, FRAME_NATIVE, "main", ""),
                         catalog_add_symbol(&catalog, FRAME_NATIVE, name, "")};
    union value values[] = {{.stack = {frames, 2}}, {.number = (uint64_t)run.interval_ns}};
    profile_listener(profile).event(
        profile, &(struct event){&event_types[EVENT_CPU], time_ns, .values = values});
}

static struct profile *simulate(struct run run, uint64_t *state)
{
    static const struct selection everything;
    struct profile *profile = profile_new(&catalog, &everything, diff_needs);
    bool bursting = false;
    for (int64_t time_ns = 0; time_ns < run.duration_ns; time_ns += run.interval_ns) {
        if (uniform(state) < run.idle_share)
            continue;
        add_sample(profile, time_ns, (int)pow(METHOD_COUNT, uniform(state)), run);
        if (uniform(state) < run.planted_share)
            add_sample(profile, time_ns, PLANTED, run);
        if (run.bursts && time_ns % (100 * MILLISECOND) == 0)
            bursting = uniform(state) < 0.3;
        if (bursting)
            add_sample(profile, time_ns, 0, run);
    }
    profile_listener(profile).block(profile, 0, run.duration_ns);
    return profile;
}

/* How many methods changed beyond noise. Checks that a planted change comes first. */
static size_t count_changes(struct run first, struct run second, uint64_t seed)
{
    struct profile *before = simulate(first, &seed);
    struct profile *after = simulate(second, &seed);
    struct diff diff;
    struct error error;
    ck_assert(diff_compare(&diff, before, after, SCALE_USUAL, true, &error));
    size_t count = 0;
    for (size_t i = 0; i < diff.changes.count; i++)
        count += change_is_real(&diff.changes.items[i].self);
    if (second.planted_share > 0) {
        ck_assert_str_eq(function_at(&diff.functions, diff.changes.items[0].function)->name, "m20");
        ck_assert_double_eq_tol(change_percent(&diff, &diff.changes.items[0].self),
                                100 * second.planted_share, 1.5);
    }
    diff_free(&diff);
    profile_free(before);
    profile_free(after);
    catalog_free(&catalog);
    return count;
}

static const struct run steady[][2] = {
    {{5 * SECOND, MILLISECOND, 0, false, 0}, {5 * SECOND, MILLISECOND, 0, false, 0}},
    {{10 * SECOND, MILLISECOND, 0, false, 0}, {SECOND / 2, MILLISECOND, 0, false, 0}},
    {{5 * SECOND, 20 * MILLISECOND, 0, false, 0}, {5 * SECOND, MILLISECOND, 0, false, 0}},
    {{5 * SECOND, MILLISECOND, 0, true, 0}, {5 * SECOND, MILLISECOND, 0, true, 0}},
};

TEST_LOOP(steady_runs_seldom_differ, COUNT_OF(steady))
{
    size_t count = 0;
    for (uint64_t seed = 0; seed < 20; seed++)
        count += count_changes(steady[_i][0], steady[_i][1], seed);
    ck_assert_uint_le(count, 2);
}

TEST_LOOP(a_planted_regression_of_five_percent_comes_first, 10)
{
    struct run slower = {8 * SECOND, MILLISECOND, .planted_share = 0.05};
    ck_assert_uint_eq(count_changes(steady[0][0], slower, (uint64_t)_i), 1);
}

TEST_LOOP(a_busy_machine_neither_hides_a_regression_nor_makes_one, 10)
{
    struct run starved = {10 * SECOND, MILLISECOND, .planted_share = _i % 2 * 0.05,
                          .idle_share = 0.3};
    ck_assert_uint_eq(count_changes(steady[0][0], starved, (uint64_t)_i), (size_t)_i % 2);
}
