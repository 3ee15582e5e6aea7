#include "agent/cpu/clocks.h"

#include "agent/cpu/perf.h"
#include "agent/cpu/timers.h"
#include "agent/cpu/waits.h"
#include "agent/writer/header.h"
#include "base/buffer.h"

#include <errno.h>
#include <string.h>

/* A restarted timeout ends up to an interval late, so longer intervals do without wall timers. */
static const int64_t longest_wall_interval_ns = 10 * MILLISECOND;
static const int64_t first_wall_ban_ns = 10 * SECOND;

static int signal_number;
static _Atomic bool wants_kernel, wall_is_harmless, lacks_timers;
static bool wall_is_tested, perf_is_refused;
static unsigned kinds_used, kinds_told;

void clocks_tune(int signal, bool kernel_frames)
{
    signal_number = signal;
    wants_kernel = kernel_frames;
    perf_is_refused = false;
    kinds_used = kinds_told = 0;
}

bool clocks_want_kernel(void)
{
    return wants_kernel;
}

bool clocks_perf_is_refused(void)
{
    return perf_is_refused;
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

void clocks_report(void)
{
    if (!kinds_told || kinds_used & ~kinds_told)
        tell_kinds();
    if (atomic_exchange(&lacks_timers, false))
        header_notice("Some threads had no timer, and their time shows as [unsampled]. "
                      "Raise the limit on pending signals (ulimit -i).");
}

void clocks_test_wall(void)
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

void clocks_use_tick(struct thread_clock *clock)
{
    if (!seize(clock))
        return;
    perf_close(clock);
    if (timers_need_tick(clock))
        thread_clock_use_tick(clock);
    else
        lacks_timers = true;
}

bool clocks_allow_wall(struct cpu_thread *thread)
{
    struct thread_clock *clock = thread->clock;
    clock->may_use_wall =
        may_use_wall(thread) && timers_need_tick(clock) && timers_need_wall(clock);
    /* The handler may have withdrawn it just before. */
    if (thread->disturbed_waits != clock->disturbed_waits)
        clock->may_use_wall = false;
    return clock->may_use_wall;
}

void clocks_use_wall(struct cpu_thread *thread, uint32_t patience)
{
    if (!seize(thread->clock))
        return;
    perf_close(thread->clock);
    thread_clock_use_wall(thread->clock, thread->polled.cpu_ns, patience);
}

bool clocks_try_wall(struct cpu_thread *thread, uint32_t patience)
{
    if (!thread->clock->may_use_wall || !waits_allow_signal(thread->tid))
        return false;
    clocks_use_wall(thread, patience);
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

bool clocks_try_perf(struct thread_clock *clock)
{
    return try_event(clock, CLOCK_KIND_PERF, &perf_is_refused);
}

void clocks_try_kernel(struct thread_clock *clock)
{
    bool is_refused = false;
    if (clock->kind == CLOCK_KIND_TICK && try_event(clock, CLOCK_KIND_KERNEL, &is_refused))
        thread_clock_set_timer(clock->tick_timer, 0, 0, 0);
    if (!is_refused)
        return;
    wants_kernel = false;
    header_notice("There are no kernel frames: %s. They need Linux 6.1, perf events, and "
                  "kernel.perf_event_paranoid at 1 or less.",
                  strerror(errno));
}

void clocks_note_handler(struct cpu_thread *thread)
{
    if (thread->polled.wall_hits)
        kinds_used |= 1U << CLOCK_KIND_WALL;
    if (thread->disturbed_waits == thread->clock->disturbed_waits)
        return;
    thread->disturbed_waits = thread->clock->disturbed_waits;
    thread->wall_ban_ns = thread->wall_ban_ns ? 4 * thread->wall_ban_ns : first_wall_ban_ns;
    thread->wall_banned_until_ns = thread->polled.time_ns + thread->wall_ban_ns;
}

bool clocks_switch_off(struct cpu_thread *thread, bool insist)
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
