#include "agent/cpu/steering.h"

#include "agent/cpu/clocks.h"
#include "sigsafe/capture.h"

enum {
    /* How many wall signals in a row may find a thread asleep. */
    PATIENCE_BUSY = 3,
    PATIENCE_WOKEN = 400,

    BUSY_PERCENT = 60,
    ACTIVE_PERCENT = 2,
    LONG_RUN_NS = 24000000,
    /* Waking a thread for every interval costs it about 1 % of a core, so few are. */
    MAX_WOKEN = 4,
    MAX_SLEEPS_PER_SECOND = 2500,
    MAX_WOKEN_OUT_OF_STEP = 16,
    STEP_CHECK_TICKS = 12
};

static const int64_t out_of_step_ns = 30 * SECOND, idle_perf_ns = 30 * SECOND;

static bool is_unsettled;
static uint32_t sleepers, sleepers_last_round, woken, woken_last_round;

static bool is_finer_than_tick(void)
{
    return clock_settings.interval_ns < clock_settings.tick_ns;
}

void steering_new_round(void)
{
    /* A short round sees only some of them, so the count falls slowly. */
    sleepers_last_round = sleepers >= sleepers_last_round ? sleepers : sleepers_last_round - 1;
    woken_last_round = woken;
    sleepers = woken = 0;
    is_unsettled = false;
}

bool steering_is_unsettled(void)
{
    return is_unsettled;
}

void steering_begin(struct cpu_thread *thread, bool is_starting)
{
    thread->steered = thread->step_checked = thread->polled;
    thread->is_woken = false;
    if (is_starting && !clocks_want_kernel() && is_finer_than_tick() && clocks_allow_wall(thread))
        clocks_use_wall(thread, LEAST_PATIENCE);
    else
        clocks_use_tick(thread->clock);
    if (is_starting && clocks_want_kernel()) /* only the writer opens events */
        capture_call_writer();
}

/* Work that keeps step with the tick is hit far more, or far less, than its CPU time explains. */
static void check_step(struct cpu_thread *thread)
{
    int64_t weight_ns = thread_clock_tick_weight_ns();
    int64_t ran_ns = thread->polled.cpu_ns - thread->step_checked.cpu_ns;
    int64_t hit_ns = (thread->polled.hits - thread->step_checked.hits) * weight_ns;
    if (thread->clock->kind == CLOCK_KIND_TICK &&
        thread->polled.wall_hits == thread->step_checked.wall_hits) {
        if (ran_ns < STEP_CHECK_TICKS * weight_ns && hit_ns < STEP_CHECK_TICKS * weight_ns)
            return;
        if (hit_ns > 3 * ran_ns || ran_ns > 6 * hit_ns)
            thread->out_of_step_until_ns = thread->polled.time_ns + out_of_step_ns;
    }
    thread->step_checked = thread->polled;
}

/* Such a thread is best left to the handler, which puts each run on the wall clock. */
static bool works_in_long_runs(const struct cpu_thread *thread, int64_t ran_ns)
{
    int64_t interval_ns = clock_settings.interval_ns;
    if (!thread->clock->may_use_wall)
        return false;
    if (2 * interval_ns * (thread->polled.wall_hits - thread->steered.wall_hits) > ran_ns)
        return true;
    return thread->polled.hits != thread->steered.hits && is_finer_than_tick() &&
           ran_ns >= LONG_RUN_NS * (1 + thread->polled.sleeps - thread->steered.sleeps);
}

static bool are_sleepers_few(void)
{
    return sleepers <= MAX_WOKEN && sleepers_last_round <= MAX_WOKEN;
}

/* For a thread that sleeps between bursts, where perf events are refused. */
static bool is_worth_waking(const struct cpu_thread *thread, bool is_out_of_step)
{
    if (is_out_of_step)
        return thread->is_woken ||
               (woken < MAX_WOKEN_OUT_OF_STEP && woken_last_round < MAX_WOKEN_OUT_OF_STEP);
    return are_sleepers_few();
}

/* A perf event is stopped and started at every sleep, for some microseconds each time. Runs of
 * half an interval repay that in samples; shorter ones are afforded only to a few threads. */
static bool repays_perf(const struct cpu_thread *thread, int64_t ran_ns, int64_t elapsed_ns)
{
    int64_t sleeps = 1 + thread->polled.sleeps - thread->steered.sleeps;
    bool is_active = 100 * ran_ns >= ACTIVE_PERCENT * elapsed_ns;
    if (is_active && are_sleepers_few() && sleeps * SECOND <= MAX_SLEEPS_PER_SECOND * elapsed_ns)
        return true;
    /* The count of sleeps is rough, and opening an event is dear, so one that is open is kept
     * longer. */
    int64_t parts = thread->clock->kind == CLOCK_KIND_PERF ? 8 : 2;
    return thread->polled.hits != thread->steered.hits &&
           parts * ran_ns >= sleeps * clock_settings.interval_ns &&
           thread->tid != capture_origin().tid;
}

static void choose(struct cpu_thread *thread, int64_t ran_ns, int64_t elapsed_ns)
{
    struct thread_clock *clock = thread->clock;
    bool is_busy = 100 * ran_ns >= BUSY_PERCENT * elapsed_ns;
    bool is_active = 100 * ran_ns >= ACTIVE_PERCENT * elapsed_ns;
    bool is_out_of_step = thread->polled.time_ns < thread->out_of_step_until_ns;
    bool was_woken = thread->is_woken;
    bool sleeps_often = was_woken || !works_in_long_runs(thread, ran_ns);
    bool is_sleeper =
        sleeps_often &&
        (is_out_of_step || (is_finer_than_tick() && repays_perf(thread, ran_ns, elapsed_ns)));
    bool may_wake =
        is_sleeper && (is_active || is_out_of_step) && is_worth_waking(thread, is_out_of_step);

    thread->is_woken = false;
    if (clock->kind == CLOCK_KIND_WALL) {
        thread->is_woken = !is_busy && was_woken && may_wake;
        clock->patience = is_busy            ? PATIENCE_BUSY
                          : thread->is_woken ? PATIENCE_WOKEN
                                             : LEAST_PATIENCE;
    } else if (is_busy && clocks_try_wall(thread, PATIENCE_BUSY)) {
        return;
    } else if (is_sleeper) {
        thread->is_woken =
            !clocks_try_perf(clock) && may_wake && clocks_try_wall(thread, PATIENCE_WOKEN);
    } else if (clock->kind == CLOCK_KIND_PERF && thread->polled.hits != thread->steered.hits) {
        clocks_use_tick(clock);
    }
    woken += thread->is_woken;
}

void steer(struct cpu_thread *thread)
{
    struct thread_clock *clock = thread->clock;
    int64_t ran_ns = thread->polled.cpu_ns - thread->steered.cpu_ns;
    int64_t elapsed_ns = thread->polled.time_ns - thread->steered.time_ns;
    bool was_hit = thread->polled.hits != thread->steered.hits;
    sleepers += 100 * ran_ns >= ACTIVE_PERCENT * elapsed_ns &&
                100 * ran_ns < BUSY_PERCENT * elapsed_ns &&
                (thread->is_woken || !works_in_long_runs(thread, ran_ns));
    clocks_note_handler(thread);
    check_step(thread);
    if (clock->kind == CLOCK_KIND_OFF ||
        (clock->perf_ring && thread->polled.time_ns - thread->active_ns > idle_perf_ns))
        clocks_use_tick(clock);
    /* Most new threads join a pool, where each may be hit too rarely to show what it needs. */
    if (thread->is_new && clock->kind == CLOCK_KIND_TICK) {
        thread->is_new = false;
        if (clocks_want_kernel())
            clocks_try_kernel(clock);
        else if (is_finer_than_tick() && !clock->last_run_was_long)
            clocks_try_perf(clock);
    }
    if (clock->kind == CLOCK_KIND_OFF ||
        (ran_ns < clock_settings.interval_ns && elapsed_ns < SECOND))
        return;

    if (clocks_want_kernel()) {
        if (ran_ns >= clock_settings.interval_ns)
            clocks_try_kernel(clock);
    } else {
        if (ran_ns >= clock_settings.interval_ns)
            clocks_allow_wall(thread);
        is_unsettled |= was_hit && is_finer_than_tick() && clock->kind == CLOCK_KIND_TICK &&
                        !clocks_perf_is_refused() &&
                        thread->polled.wall_hits == thread->steered.wall_hits &&
                        100 * ran_ns >= elapsed_ns;
        if (ran_ns < clock_settings.tick_ns && (elapsed_ns < SECOND || !was_hit) &&
            !thread->is_woken)
            return;
        choose(thread, ran_ns, elapsed_ns);
    }
    thread->steered = thread->polled;
}
