#include "agent/cpu/steering.h"

#include "agent/cpu/perf.h"
#include "agent/cpu/timers.h"
#include "agent/cpu/waits.h"
#include "agent/writer/header.h"
#include "base/buffer.h"
#include "sigsafe/capture.h"

#include <errno.h>
#include <string.h>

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

/* A restarted timeout ends up to an interval late, so longer intervals do without wall timers. */
static const int64_t longest_wall_interval_ns = 10 * MILLISECOND;
static const int64_t first_wall_ban_ns = 10 * SECOND, out_of_step_ns = 30 * SECOND;
static const int64_t idle_perf_ns = 30 * SECOND;

static int signal_number;
static _Atomic bool wants_kernel, wall_is_harmless;
static bool wall_is_tested, perf_is_refused, kernel_is_refused;
static _Atomic unsigned kinds_used;
static unsigned kinds_told;
static _Atomic bool lacks_timers;
static bool is_unsettled;
static uint32_t sleepers, sleepers_last_round, woken, woken_last_round;

static bool is_finer_than_tick(void)
{
    return clock_settings.interval_ns < clock_settings.tick_ns;
}

void steering_tune(int signal, bool kernel_frames)
{
    signal_number = signal;
    wants_kernel = kernel_frames;
    perf_is_refused = kernel_is_refused = false;
    kinds_told = 0;
}

static void tell_kinds(void)
{
    static const char *const names[] = {[CLOCK_KIND_TICK] = "tick",
                                        [CLOCK_KIND_WALL] = "monotonic",
                                        [CLOCK_KIND_PERF] = "perf",
                                        [CLOCK_KIND_KERNEL] = "perf-kernel"};
    kinds_told = kinds_used | 1U << CLOCK_KIND_TICK;
    struct buffer text = {0};
    for (int kind = CLOCK_KIND_KERNEL; kind >= CLOCK_KIND_TICK; kind--)
        if (kinds_told & 1U << kind)
            buffer_printf(&text, "%s%s", text.size ? "+" : "", names[kind]);
    header_set("cpu.clock", "%s", buffer_string(&text));
    buffer_free(&text);
}

void steering_new_round(void)
{
    /* A short round sees only some of them, so the count falls slowly. */
    sleepers_last_round = sleepers >= sleepers_last_round ? sleepers : sleepers_last_round - 1;
    woken_last_round = woken;
    sleepers = woken = 0;
    is_unsettled = false;
    if (atomic_exchange(&lacks_timers, false))
        header_notice("Some threads had no timer, and their time shows as [unsampled]. "
                      "Raise the limit on pending signals (ulimit -i).");
}

void steering_report(void)
{
    if (!kinds_told || kinds_used & ~kinds_told)
        tell_kinds();
}

bool steering_is_unsettled(void)
{
    return is_unsettled;
}

void steering_test_wall(void)
{
    if (wall_is_tested)
        return;
    wall_is_tested = true;
    clock_settings.signal_cost_ns = waits_signal_cost_ns(signal_number);
    wall_is_harmless = waits_can_be_restarted();
}

static bool may_use_wall(const struct cpu_thread *thread)
{
    return wall_is_harmless && clock_settings.interval_ns <= longest_wall_interval_ns &&
           thread->polled.time_ns >= thread->wall_banned_until_ns;
}

/* Keeps the handler from moving the thread to the wall clock. False if it is there already. */
static bool seize(struct thread_clock *clock)
{
    enum clock_kind kind = clock->kind;
    return kind != CLOCK_KIND_WALL &&
           atomic_compare_exchange_strong(&clock->kind, &kind, CLOCK_KIND_OFF);
}

static void use_tick(struct thread_clock *clock)
{
    if (!seize(clock))
        return;
    perf_close(clock);
    if (timers_need_tick(clock))
        thread_clock_use_tick(clock);
    else
        lacks_timers = true;
}

static bool allow_wall(struct cpu_thread *thread)
{
    struct thread_clock *clock = thread->clock;
    clock->may_use_wall =
        may_use_wall(thread) && timers_need_tick(clock) && timers_need_wall(clock);
    /* The handler may have withdrawn it just before. */
    if (thread->disturbed_waits != clock->disturbed_waits)
        clock->may_use_wall = false;
    return clock->may_use_wall;
}

static void use_wall(struct cpu_thread *thread, uint32_t patience)
{
    if (!seize(thread->clock))
        return;
    perf_close(thread->clock);
    thread_clock_use_wall(thread->clock, thread->polled.cpu_ns, patience);
}

static bool try_wall(struct cpu_thread *thread, uint32_t patience)
{
    if (!thread->clock->may_use_wall || !waits_allow_signal(thread->tid))
        return false;
    use_wall(thread, patience);
    return true;
}

static bool is_refusal(int cause)
{
    return cause != ESRCH && cause != ENOMEM && cause != EMFILE && cause != ENFILE;
}

/* Moves a thread from the tick to a perf event. Sets `is_refused` if no thread can have one. */
static bool try_event(struct thread_clock *clock, enum clock_kind kind, bool *is_refused)
{
    if (clock->kind != CLOCK_KIND_TICK || *is_refused)
        return clock->kind == kind;
    /* The first event of a process takes milliseconds to open, so the tick goes on meanwhile. */
    if (!perf_open(clock, kind, signal_number)) {
        *is_refused = is_refusal(errno);
        return false;
    }
    enum clock_kind tick = CLOCK_KIND_TICK;
    if (!atomic_compare_exchange_strong(&clock->kind, &tick, kind)) {
        perf_close(clock);
        return false;
    }
    kinds_used |= 1U << kind;
    return true;
}

static void try_kernel(struct thread_clock *clock)
{
    if (clock->kind == CLOCK_KIND_TICK && try_event(clock, CLOCK_KIND_KERNEL, &kernel_is_refused))
        thread_clock_set_timer(clock->tick_timer, 0, 0, 0);
    else if (kernel_is_refused)
        header_notice("There are no kernel frames: %s. They need Linux 6.1, perf events, and "
                      "kernel.perf_event_paranoid at 1 or less.",
                      strerror(errno));
}

void steering_begin(struct cpu_thread *thread, bool is_starting)
{
    thread->steered = thread->step_checked = thread->polled;
    thread->is_woken = false;
    if (is_starting && !wants_kernel && is_finer_than_tick() && allow_wall(thread))
        use_wall(thread, LEAST_PATIENCE);
    else
        use_tick(thread->clock);
    if (is_starting && wants_kernel) /* only the writer opens events */
        capture_call_writer();
}

bool steering_end(struct cpu_thread *thread, bool insist)
{
    struct thread_clock *clock = thread->clock;
    clock->may_use_wall = false;
    clock->patience = 0;
    if (!seize(clock) && !insist)
        return false;
    if (clock->wall_hits)
        kinds_used |= 1U << CLOCK_KIND_WALL;
    perf_close(clock);
    timers_delete_all(clock);
    return true;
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

static void note_disturbed_waits(struct cpu_thread *thread)
{
    if (thread->disturbed_waits == thread->clock->disturbed_waits)
        return;
    thread->disturbed_waits = thread->clock->disturbed_waits;
    thread->wall_ban_ns = thread->wall_ban_ns ? 4 * thread->wall_ban_ns : first_wall_ban_ns;
    thread->wall_banned_until_ns = thread->polled.time_ns + thread->wall_ban_ns;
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
    return thread->polled.hits != thread->steered.hits &&
           2 * ran_ns >= sleeps * clock_settings.interval_ns && thread->tid != capture_origin().tid;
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
    } else if (is_busy && try_wall(thread, PATIENCE_BUSY)) {
        return;
    } else if (is_sleeper) {
        thread->is_woken = !try_event(clock, CLOCK_KIND_PERF, &perf_is_refused) && may_wake &&
                           try_wall(thread, PATIENCE_WOKEN);
    } else if (clock->kind == CLOCK_KIND_PERF && thread->polled.hits != thread->steered.hits) {
        use_tick(clock);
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
    note_disturbed_waits(thread);
    check_step(thread);
    if (thread->polled.wall_hits)
        kinds_used |= 1U << CLOCK_KIND_WALL;
    if (clock->kind == CLOCK_KIND_OFF ||
        (clock->perf_ring && thread->polled.time_ns - thread->active_ns > idle_perf_ns))
        use_tick(clock);
    /* Most new threads join a pool, where each may be hit too rarely to show what it needs. */
    if (thread->is_new && clock->kind == CLOCK_KIND_TICK) {
        thread->is_new = false;
        if (wants_kernel && !kernel_is_refused)
            try_kernel(clock);
        else if (is_finer_than_tick() && !clock->last_run_was_long)
            try_event(clock, CLOCK_KIND_PERF, &perf_is_refused);
    }
    if (clock->kind == CLOCK_KIND_OFF ||
        (ran_ns < clock_settings.interval_ns && elapsed_ns < SECOND))
        return;

    if (wants_kernel && !kernel_is_refused) {
        if (ran_ns >= clock_settings.interval_ns)
            try_kernel(clock);
    } else {
        if (ran_ns >= clock_settings.interval_ns)
            allow_wall(thread);
        is_unsettled |= was_hit && is_finer_than_tick() && clock->kind == CLOCK_KIND_TICK &&
                        !perf_is_refused && thread->polled.wall_hits == thread->steered.wall_hits &&
                        100 * ran_ns >= elapsed_ns;
        if (ran_ns < clock_settings.tick_ns && (elapsed_ns < SECOND || !was_hit) &&
            !thread->is_woken)
            return;
        choose(thread, ran_ns, elapsed_ns);
    }
    thread->steered = thread->polled;
}
