#include "sigsafe/thread_clock.h"

#include "base/random.h"

#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* Up to this interval every tick is signalled, which shows when work keeps step with them. */
    MAX_TICKS_PER_INTERVAL = 8,
    PROMPT_NS = 50000, /* a signal any later than this has waited for its thread to run */
    REPAYMENT_HITS = 8,
    RECKONED_READINGS = 15,
    LONG_RUN_TICKS = 4,
    LONG_RUN_INTERVALS = 16
};

struct clock_settings clock_settings;

int64_t thread_clock_tick_weight_ns(void)
{
    int64_t interval_ns = clock_settings.interval_ns, tick_ns = clock_settings.tick_ns;
    return interval_ns > MAX_TICKS_PER_INTERVAL * tick_ns ? interval_ns : tick_ns;
}

void thread_clock_set_timer(int timer, int flags, int64_t first_ns, int64_t period_ns)
{
    struct itimerspec setting = {timespec_of(period_ns), timespec_of(first_ns)};
    syscall(SYS_timer_settime, timer, flags, &setting, NULL);
}

static int64_t random_phase(int64_t period_ns)
{
    uint64_t seed = (uint64_t)now_ns();
    return 1 + (int64_t)random_below(&seed, (uint64_t)period_ns);
}

void thread_clock_use_tick(struct thread_clock *clock)
{
    int64_t weight_ns = thread_clock_tick_weight_ns();
    if (weight_ns == clock_settings.tick_ns)
        thread_clock_set_timer(clock->tick_timer, 0, 1, MICROSECOND);
    else
        thread_clock_set_timer(clock->tick_timer, 0, random_phase(weight_ns), weight_ns);
    clock->kind = CLOCK_KIND_TICK;
}

int64_t thread_clock_drifting_period_ns(void)
{
    int64_t interval_ns = clock_settings.interval_ns;
    return interval_ns + interval_ns / 128 + random_phase(interval_ns / 128);
}

void thread_clock_use_wall(struct thread_clock *clock, int64_t cpu_ns, uint32_t patience)
{
    int64_t period_ns = thread_clock_drifting_period_ns(), time_ns = now_ns();
    int64_t due_ns = time_ns + random_phase(period_ns);
    thread_clock_set_timer(clock->tick_timer, 0, 0, 0);
    clock->cpu_at_wall_ns = cpu_ns;
    clock->wall_period_ns = period_ns;
    clock->wall_due_ns = due_ns;
    clock->cpu_at_signal_ns = cpu_ns;
    clock->time_at_signal_ns = time_ns;
    clock->patience = patience;
    clock->misses_in_a_row = 0;
    clock->kind = CLOCK_KIND_WALL;
    for (int i = 0; i < WALL_TIMERS; i++)
        thread_clock_set_timer(clock->wall_timers[i], TIMER_ABSTIME, due_ns + i * period_ns,
                               WALL_TIMERS * period_ns);
}

static bool is_long_run(int64_t run_ns)
{
    return run_ns >= LONG_RUN_TICKS * clock_settings.tick_ns &&
           run_ns >= LONG_RUN_INTERVALS * clock_settings.interval_ns;
}

bool thread_clock_promote(struct thread_clock *clock, int64_t hit_ns, int64_t cpu_ns, bool ran_on)
{
    /* A change of clock in the middle of a run blurs the tick before it. That is harmless only in
     * a long run, so it waits for one, unless the thread's last run was long too. */
    clock->run_ns = ran_on ? clock->run_ns + hit_ns : 0;
    enum clock_kind tick = CLOCK_KIND_TICK;
    if (!clock->may_use_wall || !(clock->last_run_was_long || is_long_run(clock->run_ns)) ||
        !atomic_compare_exchange_strong(&clock->kind, &tick, CLOCK_KIND_WALL))
        return false;
    thread_clock_use_wall(clock, cpu_ns, LEAST_PATIENCE);
    return true;
}

void thread_clock_leave_wall(struct thread_clock *clock)
{
    for (int i = 0; i < WALL_TIMERS; i++)
        thread_clock_set_timer(clock->wall_timers[i], 0, 0, 0);
    if (clock->kind != CLOCK_KIND_WALL)
        return;
    clock->last_run_was_long = is_long_run(clock->cpu_at_signal_ns - clock->cpu_at_wall_ns);
    clock->run_ns = 0;
    thread_clock_use_tick(clock);
}

#define LOAD(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define STORE(field, value) atomic_store_explicit(&(field), (value), memory_order_relaxed)

int64_t thread_clock_cpu_ns(struct thread_clock *clock, int64_t time_ns, bool *is_reckoned)
{
    int64_t reckoned_ns = LOAD(clock->cpu_at_signal_ns) + time_ns - LOAD(clock->time_at_signal_ns);
    bool is_prompt = clock->kind == CLOCK_KIND_WALL &&
                     (uint64_t)(time_ns - LOAD(clock->wall_due_ns)) < PROMPT_NS;
    *is_reckoned = is_prompt && clock->readings_to_reckon && !clock->misses_in_a_row;
    if (*is_reckoned) {
        clock->readings_to_reckon--;
        return reckoned_ns;
    }
    int64_t cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    clock->readings_to_reckon =
        is_prompt && reckoned_ns - cpu_ns < LOAD(clock->wall_period_ns) / 8 ? RECKONED_READINGS : 0;
    return cpu_ns;
}

int64_t thread_clock_perf_cpu_ns(struct thread_clock *clock, bool *is_reckoned)
{
    *is_reckoned = clock->readings_to_reckon && clock->kind == CLOCK_KIND_PERF;
    if (*is_reckoned) {
        clock->readings_to_reckon--;
        return LOAD(clock->cpu_at_hit_ns) + LOAD(clock_settings.interval_ns);
    }
    clock->readings_to_reckon = RECKONED_READINGS;
    return clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

int64_t thread_clock_wall_hit_ns(struct thread_clock *clock, int64_t time_ns, int64_t cpu_ns,
                                 bool waiting, int64_t *late_ns)
{
    int64_t period_ns = LOAD(clock->wall_period_ns), due_ns = LOAD(clock->wall_due_ns);
    *late_ns = 0;
    if (time_ns < due_ns)
        return 0;
    int64_t passed = 1 + (time_ns - due_ns) / period_ns;
    /* How long the thread ran on after the signal fell due, had it run without a break. */
    int64_t ran_on_ns =
        (cpu_ns - LOAD(clock->cpu_at_signal_ns)) - (due_ns - LOAD(clock->time_at_signal_ns));
    STORE(clock->wall_due_ns, due_ns + passed * period_ns);
    STORE(clock->cpu_at_signal_ns, cpu_ns);
    STORE(clock->time_at_signal_ns, time_ns);

    if (time_ns - due_ns < PROMPT_NS && !waiting) {
        *late_ns = time_ns - due_ns;
        return LOAD(clock_settings.interval_ns);
    }
    if (ran_on_ns < 0)
        return 0;
    int64_t hits = 1 + ran_on_ns / period_ns;
    return (hits < passed ? hits : passed) * period_ns;
}

int64_t thread_clock_tick_hit_ns(struct thread_clock *clock, int64_t time_ns, int64_t cpu_ns,
                                 int overruns, bool *ran_on)
{
    int64_t weight_ns = thread_clock_tick_weight_ns();
    int64_t ran_ns = cpu_ns - LOAD(clock->cpu_at_signal_ns);
    int64_t elapsed_ns = time_ns - LOAD(clock->time_at_signal_ns);
    STORE(clock->cpu_at_signal_ns, cpu_ns);
    STORE(clock->time_at_signal_ns, time_ns);
    *ran_on = elapsed_ns - ran_ns < elapsed_ns / 8;
    if (weight_ns != clock_settings.tick_ns)
        return (1 + overruns) * weight_ns;
    /* A thread that ran on through several ticks with no signal was in one long system call. Had
     * it been off the CPU for a tick or more, it might just have missed them. */
    bool ran_through = ran_ns > weight_ns + weight_ns / 2 && elapsed_ns - ran_ns < weight_ns;
    return ran_through ? ran_ns : weight_ns;
}

int64_t thread_clock_weigh(struct thread_clock *clock, int64_t hit_ns, int64_t cpu_ns)
{
    /* Weighing by the CPU time since the last sample would favour the end of every burst. Each hit
     * has its nominal weight instead, plus a part of what was owed at the previous hit, which says
     * nothing about this one. So the total follows the thread's CPU clock without a bias. */
    int64_t interval_ns = LOAD(clock_settings.interval_ns);
    int64_t owed_ns = LOAD(clock->cpu_at_hit_ns) - LOAD(clock->accounted_ns);
    /* Small debts wait, so that nearly every hit on a busy thread is a sample of one interval. */
    int64_t repaid_ns =
        owed_ns > -interval_ns && owed_ns < interval_ns ? 0 : owed_ns / REPAYMENT_HITS;
    int64_t due_ns = hit_ns + (repaid_ns < hit_ns ? repaid_ns : hit_ns);
    STORE(clock->cpu_at_hit_ns, cpu_ns);
    /* A tick may be longer than all that a young thread has run. */
    int64_t lifetime_ns = cpu_ns - clock->first_cpu_ns;
    if (due_ns > interval_ns && due_ns > lifetime_ns)
        due_ns = lifetime_ns > interval_ns ? lifetime_ns : interval_ns;
    if (due_ns <= 0 || interval_ns <= 0)
        return 0;
    /* Rounded at random, as any pattern could keep step with the work. */
    due_ns += (int64_t)random_below(&clock->random, (uint64_t)interval_ns);
    int64_t weight_ns = due_ns - due_ns % interval_ns;
    atomic_fetch_add_explicit(&clock->accounted_ns, weight_ns, memory_order_relaxed);
    return weight_ns;
}
