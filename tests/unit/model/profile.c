#include "model/profile.h"
#include "base/time.h"
#include "schema/event_types.h"
#include "support/unit.h"

static const struct selection everything;

static void feed(struct profile *profile, const struct event_type *type, int64_t time_ns,
                 const union value *values)
{
    profile_listener(profile).event(profile, &(struct event){type, time_ns, .values = values});
}

static void feed_sample(struct profile *profile, int64_t time_ns, const char *name)
{
    uint32_t frame = catalog_add_symbol(profile->catalog, FRAME_NATIVE, name, "");
    feed(profile, &event_types[EVENT_CPU], time_ns,
         (union value[]){{.stack = {&frame, 1}}, {.number = MILLISECOND}});
}

TEST(a_timeline_stays_bounded_and_keeps_each_weight_in_its_slice)
{
    struct catalog catalog = {0};
    struct profile *profile = profile_new(&catalog, &everything, (struct needs){.moments = 2000});
    const int64_t count = 100000;
    for (int64_t i = 0; i < count; i++)
        feed_sample(profile, (i ^ 7) * MILLISECOND, i < count / 4 ? "early" : "late");
    const struct timeline *timeline = &profile_main_series(profile)->timeline;
    ck_assert_uint_le(timeline->moments.count, 2000);
    ck_assert_int_le(timeline->slice_ns, count * MILLISECOND / 128);
    uint64_t weights[2] = {0};
    for (size_t i = 0; i < timeline->moments.count; i++) {
        struct moment moment = timeline->moments.items[i];
        ck_assert_uint_eq(moment.weight, moment.samples * MILLISECOND);
        ck_assert(moment.cell ? moment.time_ns + timeline->slice_ns > count / 4 * MILLISECOND
                              : moment.time_ns < count / 4 * MILLISECOND);
        weights[moment.cell] += moment.weight;
    }
    ck_assert_uint_eq(weights[0], count / 4 * MILLISECOND);
    ck_assert_uint_eq(weights[1], 3 * weights[0]);
    profile_free(profile);
    catalog_free(&catalog);
}

static const struct field_type timed_fields[] = {{"duration_ns", FIELD_DURATION}};

TEST_LOOP(a_log_counts_all_and_keeps_the_longest_or_an_even_choice, 2)
{
    const struct event_type type = {
        "pause", "", "", "", .field_count = (uint32_t)_i, .fields = timed_fields};
    struct catalog catalog = {0};
    struct profile *profile =
        profile_new(&catalog, &everything, (struct needs){.kept_events = 100});
    const uint64_t count = 10007; /* a prime, so that the durations are a permutation */
    for (uint64_t i = 0; i < count; i++)
        feed(profile, &type, (int64_t)i, &(union value){.number = i * 4999 % count});
    const struct event_log *log = profile_log(profile, "pause");
    ck_assert_uint_eq(log->count, count);
    ck_assert(log->kept.count >= 50 && log->kept.count <= 100);
    size_t wanted = 0;
    for (size_t i = 0; i < log->kept.count; i++)
        wanted += _i ? log->kept.items[i].values[0].number >= count - 40
                     : (uint64_t)log->kept.items[i].time_ns < count / 2;
    if (_i)
        ck_assert(wanted == 40 && log->max_ns == count - 1 &&
                  log->total_ns == count * (count - 1) / 2);
    else
        ck_assert_double_eq_tol((double)wanted, (double)log->kept.count / 2, 3);
    profile_free(profile);
    catalog_free(&catalog);
}

TEST(a_cleared_profile_holds_only_what_follows)
{
    struct catalog catalog = {0};
    struct profile *profile = profile_new(&catalog, &everything, (struct needs){0});
    feed(profile, &event_types[EVENT_SETTING], 0,
         (union value[]){{.text = "cpu.period"}, {.text = "5"}});
    for (int64_t round = 0; round < 3; round++) {
        profile_clear(profile);
        feed_sample(profile, round * SECOND, "work");
        feed(profile, &event_types[EVENT_COUNTER], 0,
             (union value[]){{.text = "cpu.lost"}, {.number = 2}});
        profile_listener(profile).block(profile, round * SECOND, (round + 1) * SECOND);
        const struct series *series = profile_main_series(profile);
        ck_assert(series->samples == 1 && series->period == 5 && series->tree.nodes.count == 2);
        ck_assert_uint_eq(series->cells.items[0].weight, MILLISECOND);
        ck_assert_uint_eq(profile_lost(profile, "cpu"), 2);
        ck_assert_int_eq(profile_duration_ns(profile), SECOND);
    }
    profile_free(profile);
    catalog_free(&catalog);
}
