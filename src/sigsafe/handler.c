#include "sigsafe/handler.h"

#include "sigsafe/capture.h"
#include "sigsafe/inquiry.h"
#include "sigsafe/jvm_layout.h"
#include "sigsafe/kernel_ring.h"
#include "sigsafe/native_rules.h"
#include "sigsafe/own_thread.h"
#include "sigsafe/raw_frame.h"
#include "sigsafe/restart.h"
#include "sigsafe/thread_clock.h"
#include "sigsafe/walk.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CACHE_LINE_BYTES = 64,
    OWN_USER_TIME_CLOCK = -3, /* the kernel's encoding: this thread, user time */
    TRAP_FROM_PERF = 6,       /* si_code */
    PREEMPTED_NS = 200000,    /* a handler that took longer may have waited for the CPU */
    /* Work that has kept our signal blocked for longer is reported as unsampled. */
    MAX_HELD_BACK_INTERVALS = 4
};

struct sigaction handler_previous_trap;

/* One signal's work. */
struct hit {
    struct thread_clock *clock;
    struct capture *capture;
    ucontext_t *context;
    struct origin origin;
    enum call_state call;
    int64_t cpu_ns;
    bool is_perf, is_reckoned; /* the second is about cpu_ns */
};

/* A perf event's signal carries no value of ours, so the thread looks its clock up once. */
static struct thread_clock *own_clock(uint32_t tid)
{
    static _Thread_local uint32_t index __attribute__((tls_model("initial-exec")));
    uint32_t used = clock_settings.clocks_used;
    if (index >= used || clock_settings.clocks[index].tid != tid)
        for (index = 0; index < used && clock_settings.clocks[index].tid != tid;)
            index++;
    return index < used ? &clock_settings.clocks[index] : NULL;
}

static struct raw_stack take_stack(const struct hit *hit, uint64_t *words)
{
    if (is_own_thread) {
        *words = raw_frame(RAW_MARKER, RAW_PROFILER);
        return (struct raw_stack){words, 1};
    }
    uint32_t depth = atomic_load_explicit(&capture_state.depth, memory_order_relaxed);
    return clock_settings.use_agct ? walk_interrupted_agct(hit->context, words, depth)
                                   : walk_interrupted(hit->context, words, depth);
}

static void emit(const struct hit *hit, struct raw_stack stack, int64_t weight_ns)
{
    union value values[] = {[SAMPLE_STACK].raw_stack = stack, [SAMPLE_WEIGHT].number = weight_ns};
    if (!capture_emit(hit->capture, &event_types[EVENT_CPU], hit->origin, values))
        hit->clock->accounted_ns -= weight_ns;
}

static void count_time(const struct hit *hit)
{
    int64_t end_ns = now_ns(), spent_ns = end_ns - hit->origin.time_ns;
    if (spent_ns > PREEMPTED_NS && hit->is_reckoned) {
        /* There is no telling how much of it was ours. The last walk stands in, and the next one
         * is measured. */
        hit->clock->readings_to_reckon = 0;
        spent_ns = hit->clock->walk_ns < spent_ns ? hit->clock->walk_ns : spent_ns;
    } else if (spent_ns > PREEMPTED_NS) {
        spent_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - hit->cpu_ns;
    }
    hit->clock->walk_ns = spent_ns;
    hit->clock->rest_until_ns = end_ns + spent_ns;
    capture_add(&hit->capture->handler_ns, spent_ns);
    capture_add(&hit->capture->handler_calls, 1);
}

static bool was_held_back(const struct hit *hit, int64_t hit_ns)
{
    static const short unblocking[] = {SYS_rt_sigprocmask, -1};
    struct system_call call;
    return hit->call == CALL_RETURNED &&
           hit_ns > MAX_HELD_BACK_INTERVALS * clock_settings.interval_ns + clock_settings.tick_ns &&
           system_call_identify(hit->context, unblocking, &call);
}

static bool is_resting(const struct hit *hit)
{
    return hit->origin.time_ns < hit->clock->rest_until_ns;
}

static void sample(const struct hit *hit, int64_t hit_ns)
{
    struct thread_clock *clock = hit->clock;
    if (was_held_back(hit, hit_ns))
        return;
    clock->deferred_ns += hit_ns;
    if (is_resting(hit))
        return;
    int64_t weight_ns = thread_clock_weigh(clock, clock->deferred_ns, hit->cpu_ns);
    clock->deferred_ns = 0;
    if (weight_ns) {
        emit(hit, take_stack(hit, hit->capture->words), weight_ns);
        count_time(hit);
    }
}

static void on_wall(const struct hit *hit)
{
    struct thread_clock *clock = hit->clock;
    bool waiting = hit->call == CALL_RESTARTING || hit->call == CALL_INTERRUPTED;
    if (clock->kind != CLOCK_KIND_WALL)
        return;
    int64_t late_ns;
    int64_t hit_ns =
        thread_clock_wall_hit_ns(clock, hit->origin.time_ns, hit->cpu_ns, waiting, &late_ns);
    capture_add(&hit->capture->signal_ns, late_ns);
    if (hit_ns) {
        clock->hits++;
        clock->wall_hits++;
        sample(hit, hit_ns);
    }
    if (waiting || hit_ns)
        clock->misses_in_a_row = waiting ? clock->misses_in_a_row + 1 : 0;
}

/* A page fault leaves no trace in the context. But the kernel charges each tick to user or system
 * time, so a thread's user time stands still over a tick that fell in the kernel. */
static bool tick_fell_in_kernel(const struct hit *hit)
{
    int64_t before_ns = hit->clock->user_time_ns;
    hit->clock->user_time_ns = clock_ns(OWN_USER_TIME_CLOCK);
    return hit->call != CALL_NONE || hit->clock->user_time_ns == before_ns;
}

static void on_tick(const struct hit *hit, int overruns)
{
    struct thread_clock *clock = hit->clock;
    enum clock_kind kind = clock->kind;
    if (kind != CLOCK_KIND_TICK && kind != CLOCK_KIND_PERF)
        return;
    clock->hits++;
    bool ran_on;
    int64_t hit_ns =
        thread_clock_tick_hit_ns(clock, hit->origin.time_ns, hit->cpu_ns, overruns, &ran_on);
    /* Where the tick is too coarse, a thread that shares its CPU counts as running on too. */
    struct rusage usage;
    if (!ran_on && clock_settings.interval_ns < clock_settings.tick_ns &&
        syscall(SYS_getrusage, RUSAGE_THREAD, &usage) == 0)
        ran_on = atomic_exchange(&clock->sleeps, (uint32_t)usage.ru_nvcsw) == usage.ru_nvcsw;
    /* A tick stands for the time around it, and the wall clock takes over the later half. */
    if (thread_clock_promote(clock, hit_ns, hit->cpu_ns, ran_on))
        hit_ns -= clock_settings.tick_ns / 2;
    if (kind == CLOCK_KIND_TICK || tick_fell_in_kernel(hit))
        sample(hit, hit_ns);
}

static void on_perf(const struct hit *hit)
{
    /* Its timer interrupt, and the one that delivers the signal, each cost about a signal. */
    capture_add(&hit->capture->signal_ns, 2 * clock_settings.signal_cost_ns);
    if (hit->clock->kind == CLOCK_KIND_PERF)
        sample(hit, clock_settings.interval_ns);
}

/* One system call may have been hit many times, each in another place in the kernel. */
static void on_kernel(const struct hit *hit)
{
    struct thread_clock *clock = hit->clock;
    if (is_resting(hit))
        return;
    clock->reading_perf_ring = true; /* pairs with perf_close() */
    void *ring = clock->perf_ring;
    uint64_t *kernel = hit->capture->words, *user = kernel + 2 * (size_t)MAX_KERNEL_FRAMES;
    uint32_t user_count = ring ? take_stack(hit, user).count : 0;
    for (uint32_t count; ring && kernel_ring_next(ring, kernel, &count);) {
        capture_add(&hit->capture->signal_ns, 2 * clock_settings.signal_cost_ns);
        int64_t weight_ns = clock_settings.interval_ns;
        clock->accounted_ns += weight_ns;
        memcpy(user - count, kernel, count * sizeof *kernel);
        emit(hit, (struct raw_stack){user - count, count + user_count}, weight_ns);
    }
    clock->cpu_at_hit_ns = hit->cpu_ns;
    clock->hits++;
    clock->reading_perf_ring = false;
    count_time(hit);
}

/* The application has had the caches since the last signal. These misses can all overlap. */
static void warm_up(const struct thread_clock *clock)
{
    for (size_t at = 0; at < sizeof *clock; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)clock + at);
    for (size_t at = 0; at < sizeof jvm_layout; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)&jvm_layout + at);
    __builtin_prefetch(capture_state.captures);
    __builtin_prefetch(capture_state.rings);
    __builtin_prefetch(&native_rules);
    __builtin_prefetch(event_types[EVENT_CPU].fields);
}

static bool begin(struct hit *hit)
{
    if (!hit->clock || hit->clock->tid != hit->origin.tid ||
        !(hit->capture = capture_begin(&event_types[EVENT_CPU])))
        return false;
    if (hit->is_perf)
        hit->cpu_ns = thread_clock_perf_cpu_ns(hit->clock, &hit->is_reckoned);
    else if (hit->call == CALL_NONE)
        hit->cpu_ns = thread_clock_cpu_ns(hit->clock, hit->origin.time_ns, &hit->is_reckoned);
    else
        hit->cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    capture_add(&hit->capture->signal_ns, clock_settings.signal_cost_ns);
    return true;
}

/* Comes last, since it moves the pc, and does not depend on the engine, which may have stopped. */
static void leave_unharmed(const struct hit *hit, int signal)
{
    struct thread_clock *clock = hit->clock;
    bool disturbed =
        hit->call == CALL_INTERRUPTED && restart_wait(hit->context, signal) != RESTART_EXACT;
    if (!clock || clock->tid != hit->origin.tid)
        return;
    if (disturbed) {
        clock->disturbed_waits++; /* pairs with allow_wall() */
        clock->may_use_wall = false;
    }
    if (disturbed || clock->kind != CLOCK_KIND_WALL || clock->misses_in_a_row >= clock->patience)
        thread_clock_leave_wall(clock);
}

void handler_on_timer(int signal, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    struct hit hit = {
        .context = context, .origin = capture_origin(), .call = system_call_state(context)};
    uint64_t value = (uintptr_t)info->si_value.sival_ptr;
    if (info->si_code == SI_TIMER && value >> 32 == TIMER_TAG >> 32) {
        uint32_t index = value & (TIMER_IS_WALL - 1);
        hit.clock = index < MAX_THREAD_CLOCKS ? &clock_settings.clocks[index] : NULL;
        warm_up(hit.clock);
        if (begin(&hit)) {
            if (value & TIMER_IS_WALL)
                on_wall(&hit);
            else
                on_tick(&hit, info->si_overrun);
            capture_end(hit.capture);
        }
        if (value & TIMER_IS_WALL)
            leave_unharmed(&hit, signal);
    } else if (info->si_code == SI_TIMER && is_inquiry(value)) {
        inquiry_answer(value, context);
    } else if (info->si_code == POLL_IN) {
        hit.clock = own_clock(hit.origin.tid);
        hit.is_perf = true;
        warm_up(hit.clock);
        if (begin(&hit)) {
            on_perf(&hit);
            capture_end(hit.capture);
        }
        /* The signal trails its event, perhaps by enough for the thread to enter a wait. */
        if (hit.call == CALL_INTERRUPTED)
            restart_wait(context, signal);
    }
    errno = saved_errno;
}

static void pass_trap_on(int signal, siginfo_t *info, void *context)
{
    if (handler_previous_trap.sa_handler == SIG_DFL) {
        sigaction(signal, &handler_previous_trap, NULL);
        raise(signal);
    } else if (handler_previous_trap.sa_flags & SA_SIGINFO) {
        handler_previous_trap.sa_sigaction(signal, info, context);
    } else if (handler_previous_trap.sa_handler != SIG_IGN) {
        handler_previous_trap.sa_handler(signal);
    }
}

void handler_on_trap(int signal, siginfo_t *info, void *context)
{
    if (info->si_code != TRAP_FROM_PERF) {
        pass_trap_on(signal, info, context);
        return;
    }
    int saved_errno = errno;
    struct hit hit = {.context = context, .origin = capture_origin()};
    hit.clock = own_clock(hit.origin.tid);
    if (begin(&hit)) {
        on_kernel(&hit);
        capture_end(hit.capture);
    }
    errno = saved_errno;
}
