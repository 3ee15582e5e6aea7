#include "agent/recording/tailor.h"

#include "agent/recording/budget.h"
#include "base/time.h"
#include "support/transcript.h"
#include "support/unit.h"

struct fitting {
    struct options asked;
    struct catalog catalog;
    struct tailor tailor;
    struct buffer text;
    uint64_t samples, weight, count, weight_by_depth[4];
};

static void collect(void *context, const struct event *event)
{
    struct fitting *fitting = context;
    transcribe_event(&fitting->text, &fitting->catalog, event);
    if (!(event->type->flags & EVENT_SAMPLED))
        return;
    int count = event_field(event->type, "count");
    fitting->samples++;
    fitting->weight += event->values[SAMPLE_WEIGHT].number;
    fitting->count += count > 0 ? event->values[count].number : 0;
    fitting->weight_by_depth[event->values[SAMPLE_STACK].stack.depth % 4] +=
        event->values[SAMPLE_WEIGHT].number;
}

static struct fitting *fit(const char *asked, const char *engine_text)
{
    static struct fitting fitting;
    struct options engine;
    struct error error;
    ck_assert(options_parse(&fitting.asked, asked, &error));
    ck_assert(options_parse(&engine, engine_text, &error));
    fitting.tailor =
        (struct tailor){&fitting.asked, &fitting.catalog, collect, .context = &fitting};
    tailor_init(&fitting.tailor);
    tailor_retune(&fitting.tailor, &fitting.asked, &engine);
    return &fitting;
}

static void send(struct fitting *fitting, enum event_id id, const union value *values)
{
    tailor_event(&fitting->tailor, &(struct event){&event_types[id], .values = values});
}

static uint32_t frame(struct fitting *fitting, enum frame_kind kind, const char *name)
{
    return catalog_add_symbol(&fitting->catalog, kind, name, "");
}

/* Every tenth sample differs, in step with the recording's period. */
TEST_LOOP(thinning_keeps_totals_and_shares, 8)
{
    struct fitting *fitting = fit("interval=10ms", "interval=1ms");
    fitting->tailor.random = _i;
    uint32_t frames[] = {frame(fitting, FRAME_NATIVE, "a"), frame(fitting, FRAME_NATIVE, "b")};
    for (int i = 0; i < 50000; i++)
        send(fitting, EVENT_CPU,
             (union value[]){{.stack = {frames, 1 + (i % 10 == 0)}}, {MILLISECOND}});
    ck_assert_uint_eq(fitting->samples, 5000);
    ck_assert_uint_eq(fitting->weight, 50 * SECOND);
    ck_assert_double_eq_tol((double)fitting->weight_by_depth[2] / 50 / SECOND, 0.1, 0.015);
}

TEST(thinning_scales_counts_with_weights)
{
    struct fitting *fitting = fit("alloc=1m", "alloc=64k");
    uint32_t frames[] = {frame(fitting, FRAME_NATIVE, "a")};
    for (int i = 0; i < 1600; i++)
        send(fitting, EVENT_ALLOC,
             (union value[]){{.stack = {frames, 1}}, {65536}, {1024}, {.text = "byte[]"}});
    ck_assert_uint_eq(fitting->samples, 100);
    ck_assert_uint_eq(fitting->count, 1600 * UINT64_C(1024));
}

TEST(stacks_lose_their_roots_and_kernel_frames)
{
    struct fitting *fitting = fit("depth=2", "kernel");
    uint32_t frames[] = {
        frame(fitting, FRAME_NATIVE, "root"), frame(fitting, FRAME_NATIVE, "caller"),
        frame(fitting, FRAME_NATIVE, "leaf"), frame(fitting, FRAME_KERNEL, "sys_read")};
    send(fitting, EVENT_CPU, (union value[]){{.stack = {frames, 4}}, {1}});
    const char *text = buffer_string(&fitting->text);
    ck_assert(strstr(text, MARKER_TRUNCATED) && strstr(text, "caller") && strstr(text, "leaf"));
    ck_assert(!strstr(text, "root") && !strstr(text, "sys_read"));
    fitting->text.size = 0;
    send(fitting, EVENT_CPU, (union value[]){{.stack = {frames + 1, 3}}, {1}});
    ck_assert(!strstr(buffer_string(&fitting->text), MARKER_TRUNCATED));
}

TEST(settings_are_the_recordings_own)
{
    struct fitting *fitting = fit("interval=7ms", "interval=1ms");
    send(fitting, EVENT_SETTING, (union value[]){{.text = "cpu.period"}, {.text = "1000000"}});
    ck_assert_ptr_nonnull(strstr(buffer_string(&fitting->text), "7000000"));
}

TEST(what_was_not_asked_for_leaves_no_trace)
{
    struct fitting *fitting = fit("interval=off", "interval=1ms");
    send(fitting, EVENT_CPU, (union value[]){{.stack = {0}}, {1}});
    send(fitting, EVENT_SETTING, (union value[]){{.text = "cpu.clock"}, {.text = "tick"}});
    send(fitting, EVENT_COUNTER, (union value[]){{.text = "cpu.lost"}, {1}});
    ck_assert_uint_eq(fitting->text.size, 0);
    send(fitting, EVENT_COUNTER, (union value[]){{.text = "cost_ns"}, {1}});
    ck_assert_uint_gt(fitting->text.size, 0);
}

/* Plays rounds as the writer does, in which every third brings counters unasked, for a JVM that
 * uses `cores`. Returns the share of its CPU that sampling costs in the last. */
static double settle(struct budget *budget, int rounds, double sample_ns, double cores)
{
    static int64_t time_ns;
    const int64_t round_ns = SECOND / 4;
    double cpu_ns = cores * (double)round_ns;
    double cost_ns = 0;
    for (int round = 1, uncounted = 1; round <= rounds; round++, uncounted++) {
        struct options options = {.interval_ns = 100 * MICROSECOND};
        budget_apply(budget, &options);
        cost_ns = 1e5 + sample_ns * cpu_ns / (double)options.interval_ns;
        time_ns += round_ns;
        if (budget_wants_counters(budget, time_ns) || round % 3 == 0) {
            budget_count(budget, "cost_ns", (uint64_t)(uncounted * cost_ns));
            budget_count(budget, "process.cpu_ns", (uint64_t)(uncounted * cpu_ns));
            uncounted = 0;
        }
        budget_review(budget, time_ns, true);
    }
    return cost_ns / cpu_ns;
}

TEST(a_budget_settles_in_two_rounds_and_follows_the_cost_both_ways)
{
    struct budget budget;
    budget_begin(&budget, 10000, 0);
    ck_assert_double_eq_tol(settle(&budget, 3, 25000, 1), 0.0075, 0.0025);
    ck_assert_double_eq_tol(settle(&budget, 30, 3000, 1), 0.0075, 0.0025);
    settle(&budget, 30, 200, 1);
    ck_assert_int_eq(budget.extra, 0);
}

TEST(an_idle_hour_leaves_the_rates_as_they_were)
{
    struct budget budget;
    budget_begin(&budget, 10000, 0);
    settle(&budget, 4 * 3600, 200, 0.002);
    ck_assert_int_eq(budget.extra, 0);
}

TEST(a_budget_does_not_pay_for_another_recordings_rate)
{
    struct budget budget = {10000, .cost_ns = SECOND / 10, .process_cpu_ns = SECOND};
    ck_assert(!budget_review(&budget, SECOND, false));
}
