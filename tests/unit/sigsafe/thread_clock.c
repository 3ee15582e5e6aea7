#include "support/unit.h"

#include "base/random.h"
#include "sigsafe/thread_clock.h"

static struct thread_clock wall_clock_due_at(int64_t due_ns)
{
    return (struct thread_clock){.wall_period_ns = MILLISECOND, .wall_due_ns = due_ns};
}

TEST_LOOP(a_wall_signal_counts_only_for_time_on_the_cpu, 6)
{
    static const struct {
        int64_t time_us, cpu_us;
        bool waiting;
        int64_t hits;
    } rows[] = {
        {1010, 1010, false, 1}, /* running */
        {1010, 200, false, 1},  /* running again, after a sleep */
        {1010, 200, true, 0},   /* asleep */
        {5400, 600, false, 0},  /* preempted before the signal fell due */
        {5400, 5400, false, 5}, /* in one long system call */
        {900, 900, false, 0},   /* the other timer's signal, already counted */
    };
    struct thread_clock clock = wall_clock_due_at(MILLISECOND);
    int64_t late_ns;
    clock_settings.interval_ns = MILLISECOND;
    ck_assert_int_eq(thread_clock_wall_hit_ns(&clock, rows[_i].time_us * MICROSECOND,
                                              rows[_i].cpu_us * MICROSECOND, rows[_i].waiting,
                                              &late_ns),
                     rows[_i].hits * MILLISECOND);
}

/* Weighing by the CPU time since the last sample gives the late half 55 % here. */
TEST_LOOP(short_bursts_are_weighed_evenly_and_add_up, 4)
{
    const int64_t burst_ns = 400 * MICROSECOND, bursts = 100000;
    clock_settings.interval_ns = MILLISECOND;
    struct thread_clock clock = {.random = (uint64_t)_i};
    uint64_t seed = 100 + (uint64_t)_i;
    int64_t halves_ns[2] = {0};
    for (int64_t burst = 0; burst < bursts; burst++) {
        int64_t at_ns = (int64_t)random_below(&seed, MILLISECOND);
        if (at_ns < burst_ns)
            halves_ns[at_ns >= burst_ns / 2] +=
                thread_clock_weigh(&clock, MILLISECOND, burst * burst_ns + at_ns);
    }
    double total_ns = (double)(halves_ns[0] + halves_ns[1]);
    ck_assert_double_eq_tol(100 * (double)halves_ns[1] / total_ns, 50, 1.2);
    ck_assert_double_eq_tol(total_ns, (double)(bursts * burst_ns), 20 * MILLISECOND);
}
