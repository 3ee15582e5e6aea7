#include "agent/cpu/steering.h"

#include "agent/cpu/perf.h"
#include "agent/cpu/timers.h"
#include "agent/cpu/waits.h"
#include "agent/writer/header.h"
#include "base/buffer.h"

#include <errno.h>
#include <string.h>

enum {
    /* How many wall signals in a row may find a thread asleep. */
    PATIENCE_STARTING = 2,
    PATIENCE_BUSY = 24, /* outlasts most GC pauses */
    PATIENCE_WOKEN = 400,

    BUSY_PERCENT = 60,
    ACTIVE_PERCENT = 2,
    INTERVALS_PER_SLEEP = 8, /* a thread that sleeps less often is busy, however little it runs */
    /* Waking a thread for every interval costs it about 1 % of a core, so few are. */
    MAX_WOKEN = 4,
    MAX_WOKEN_OUT_OF_STEP = 16,
    STEP_CHECK_TICKS = 12
};

/* A restarted timeout ends up to an interval late, so longer intervals do without wall timers. */
static const int64_t longest_wall_interval_ns = 10 * MILLISECOND;
static const int64_t first_wall_ban_ns = 10 * SECOND, out_of_step_ns = 30 * SECOND;
static const int64_t idle_perf_ns = 10 * SECOND;

static int signal_number;
static _Atomic bool wants_kernel, wall_is_harmless;
static bool wall_is_tested, perf_is_refused, kernel_is_refused;
static _Atomic unsigned kinds_used;
static unsigned kinds_told;
static _Atomic bool lacks_timers;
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
    sleepers_last_round = sleepers;
    woken_last_round = woken;
    sleepers = woken = 0;
    if (atomic_exchange(&lacks_timers, false))
        header_notice("Some threads had no timer, and their time shows as [unsampled]. "
                      "Raise the limit on pending signals (ulimit -i).");
}

void steering_report(void)
{
    if (!kinds_told || kinds_used & ~kinds_told)
        tell_kinds();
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

static void use_tick(struct thread_clock *clock)
{
    perf_close(clock);
    if (timers_need_tick(clock))
        thread_clock_use_tick(clock);
    else
        lacks_timers = true;
}

static bool use_wall(struct cpu_thread *thread, uint32_t patience)
{
    if (!timers_need_tick(thread->clock) || !timers_need_wall(thread->clock))
        return false;
    perf_close(thread->clock);
    thread_clock_use_wall(thread->clock, thread->polled.cpu_ns, patience);
    kinds_used |= 1U << CLOCK_KIND_WALL;
    return true;
}

static bool try_wall(struct cpu_thread *thread, uint32_t patience)
{
    return may_use_wall(thread) && waits_allow_signal(thread->tid) && use_wall(thread, patience);
}

static bool is_refusal(int cause)
{
    return cause != ESRCH && cause != ENOMEM && cause != EMFILE && cause != ENFILE;
}

static bool try_perf(struct thread_clock *clock)
{
    if (clock->kind == CLOCK_KIND_PERF || perf_is_refused)
        return !perf_is_refused;
    if (!perf_open(clock, CLOCK_KIND_PERF, signal_number)) {
        perf_is_refused = is_refusal(errno);
        return false;
    }
    kinds_used |= 1U << CLOCK_KIND_PERF;
    return true;
}

static bool try_kernel(struct thread_clock *clock)
{
    if (clock->kind == CLOCK_KIND_KERNEL)
        return true;
    if (!perf_open(clock, CLOCK_KIND_KERNEL, 0)) {
        kernel_is_refused = is_refusal(errno);
        if (kernel_is_refused)
            header_notice("There are no kernel frames: %s. They need Linux 6.1, perf events, and "
                          "kernel.perf_event_paranoid at 1 or less.",
                          strerror(errno));
        return false;
    }
    thread_clock_set_timer(clock->tick_timer, 0, 0, 0);
    kinds_used |= 1U << CLOCK_KIND_KERNEL;
    return true;
}

void steering_begin(struct cpu_thread *thread, bool is_starting)
{
    thread->steered = thread->step_checked = thread->polled;
    thread->is_woken = false;
    if (!is_starting || wants_kernel || !is_finer_than_tick() || !may_use_wall(thread) ||
        !use_wall(thread, PATIENCE_STARTING))
        use_tick(thread->clock);
}

bool steering_end(struct cpu_thread *thread, bool insist)
{
    struct thread_clock *clock = thread->clock;
    clock->patience = 0;
    if (clock->kind == CLOCK_KIND_WALL && !insist)
        return false;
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
    if (thread->clock->kind == CLOCK_KIND_TICK) {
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

static bool is_busy(const struct cpu_thread *thread, int64_t ran_ns, int64_t elapsed_ns)
{
    if (100 * ran_ns >= BUSY_PERCENT * elapsed_ns)
        return true;
    if (!is_finer_than_tick())
        return false;
    uint32_t hits = thread->polled.hits - thread->steered.hits;
    if (thread->clock->kind == CLOCK_KIND_WALL)
        return hits > 2 * (thread->polled.misses - thread->steered.misses);
    uint32_t sleeps = thread->polled.sleeps - thread->steered.sleeps;
    return hits && ran_ns >= INTERVALS_PER_SLEEP * clock_settings.interval_ns * sleeps;
}

/* For a thread that sleeps between bursts, where perf events are refused. */
static bool is_worth_waking(const struct cpu_thread *thread, bool is_out_of_step)
{
    if (is_out_of_step)
        return thread->is_woken ||
               (woken < MAX_WOKEN_OUT_OF_STEP && woken_last_round < MAX_WOKEN_OUT_OF_STEP);
    return sleepers <= MAX_WOKEN && sleepers_last_round <= MAX_WOKEN;
}

static void choose(struct cpu_thread *thread, int64_t ran_ns, int64_t elapsed_ns)
{
    struct thread_clock *clock = thread->clock;
    bool busy = is_busy(thread, ran_ns, elapsed_ns);
    bool is_out_of_step = thread->polled.time_ns < thread->out_of_step_until_ns;
    bool needs_fine = is_out_of_step || (is_finer_than_tick() &&
                                         (busy || 100 * ran_ns >= ACTIVE_PERCENT * elapsed_ns));
    sleepers += needs_fine && !busy;

    if (clock->kind == CLOCK_KIND_WALL) {
        thread->is_woken =
            !busy && needs_fine && perf_is_refused && is_worth_waking(thread, is_out_of_step);
        if (clock->patience)
            clock->patience = busy ? PATIENCE_BUSY : thread->is_woken ? PATIENCE_WOKEN : 0;
    } else if (busy && try_wall(thread, PATIENCE_BUSY)) {
        thread->is_woken = false;
    } else {
        thread->is_woken = needs_fine && !try_perf(clock) &&
                           is_worth_waking(thread, is_out_of_step) &&
                           try_wall(thread, PATIENCE_WOKEN);
    }
    woken += thread->is_woken;
}

void steer(struct cpu_thread *thread)
{
    struct thread_clock *clock = thread->clock;
    int64_t ran_ns = thread->polled.cpu_ns - thread->steered.cpu_ns;
    int64_t elapsed_ns = thread->polled.time_ns - thread->steered.time_ns;
    note_disturbed_waits(thread);
    check_step(thread);
    if (clock->kind == CLOCK_KIND_OFF ||
        (clock->perf_ring && thread->polled.time_ns - thread->active_ns > idle_perf_ns))
        use_tick(clock);

    if (wants_kernel && !kernel_is_refused && ran_ns >= clock_settings.interval_ns &&
        clock->kind != CLOCK_KIND_WALL && clock->kind != CLOCK_KIND_PERF && try_kernel(clock)) {
        thread->steered = thread->polled;
    } else if (clock->kind != CLOCK_KIND_KERNEL && clock->kind != CLOCK_KIND_OFF &&
               (ran_ns >= clock_settings.tick_ns || elapsed_ns >= 200 * MILLISECOND)) {
        choose(thread, ran_ns, elapsed_ns);
        thread->steered = thread->polled;
    }
    if (clock->kind != CLOCK_KIND_WALL)
        timers_delete_wall(clock);
}
