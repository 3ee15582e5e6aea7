#include "agent/cpu/cpu.h"

#include "agent/cpu/account.h"
#include "agent/cpu/clocks.h"
#include "agent/cpu/signals.h"
#include "agent/cpu/steering.h"
#include "agent/cpu/timers.h"
#include "agent/threads/threads.h"
#include "agent/writer/deliver.h"
#include "agent/writer/header.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* A thread waits for a round to get a finer clock. The first rounds after a tuning come sooner. */
static const int64_t first_round_ns = 8 * MILLISECOND, fine_round_ns = 100 * MILLISECOND;
/* Reading a thread's CPU clock is a system call, so an idle thread's is read ever more rarely. */
static const int64_t idle_poll_ns = 200 * MILLISECOND, idle_poll_per_thread_ns = 5 * MILLISECOND;
/* Other sources may call for rounds more often than a pass over thousands of threads is worth. */
static const int64_t pass_per_thread_ns = 40 * MICROSECOND, longest_pass_gap_ns = 200 * MILLISECOND;
static const int64_t process_check_ns = 10 * SECOND;

enum {
    STOP_POLL_US = 200,
    STOP_POLLS = 500 /* a busy machine can keep a woken thread from its handler for long */
};

static _Atomic bool sampling;
static _Atomic uint32_t unlisted_threads; /* which may have a clock */
static _Atomic uint32_t tuning;           /* counts changes of the settings */
static int signal_number;
static bool kernel_frames;
static uint32_t met_threads;
static int64_t tuned_ns, passed_ns, process_check_due_ns;
static _Thread_local struct thread_clock *own_clock;

static struct cpu_thread *follow(struct app_thread *app_thread, int64_t first_cpu_ns,
                                 int64_t cpu_ns)
{
    struct cpu_thread *thread = calloc(1, sizeof *thread);
    struct thread_clock *clock = thread ? timers_new_clock(app_thread->tid) : NULL;
    if (!clock) {
        free(thread);
        return NULL;
    }
    thread->clock = clock;
    thread->tid = app_thread->tid;
    thread->tuning = tuning;
    thread->polled = (struct activity){.time_ns = now_ns(), .cpu_ns = cpu_ns};
    clock->first_cpu_ns = first_cpu_ns;
    clock->accounted_ns = first_cpu_ns;
    clock->cpu_at_hit_ns = first_cpu_ns;
    clock->cpu_at_signal_ns = cpu_ns;
    clock->time_at_signal_ns = thread->active_ns = thread->polled.time_ns;
    return app_thread->cpu = thread;
}

static void on_thread_start(struct app_thread *app_thread)
{
    unlisted_threads++; /* pairs with stop(): either it waits for us, or we see it */
    struct cpu_thread *thread =
        sampling ? follow(app_thread, 0, clock_ns(CLOCK_THREAD_CPUTIME_ID)) : NULL;
    if (!thread) {
        unlisted_threads--;
        return;
    }
    own_clock = thread->clock;
    thread->is_new = thread->is_unlisted = true;
    steering_begin(thread, true);
}

static void on_thread_change(const struct app_thread *app_thread, int64_t time_ns, bool starts)
{
    (void)time_ns, (void)starts;
    if (app_thread->cpu && app_thread->cpu->is_unlisted) {
        app_thread->cpu->is_unlisted = false;
        unlisted_threads--;
    }
}

/* Left armed, its wall timers would each interrupt some other thread once more. */
static void on_thread_end(void)
{
    if (own_clock && own_clock->tid == capture_origin().tid && own_clock->kind == CLOCK_KIND_WALL)
        thread_clock_leave_wall(own_clock);
}

/* For a thread that was found, not announced. What it used before then was not sampled. */
static void follow_late(struct app_thread *app_thread, bool from_now)
{
    int64_t cpu_ns = threads_cpu_ns(app_thread->tid);
    struct cpu_thread *thread =
        cpu_ns < 0 ? NULL : follow(app_thread, from_now ? cpu_ns : 0, cpu_ns);
    if (thread) {
        account_write_off(thread);
        steering_begin(thread, false);
    }
}

static void read_activity(struct app_thread *app_thread, int64_t time_ns)
{
    struct cpu_thread *thread = app_thread->cpu;
    struct thread_clock *clock = thread->clock;
    int64_t cpu_ns = app_thread->is_gone ? -1 : threads_cpu_ns(thread->tid);
    if (cpu_ns < thread->polled.cpu_ns) /* it has ended */
        cpu_ns = app_thread->end_cpu_ns > thread->polled.cpu_ns ? app_thread->end_cpu_ns
                                                                : thread->polled.cpu_ns;
    int64_t longest_gap_ns = idle_poll_ns + threads_count() * idle_poll_per_thread_ns;
    if (clock->hits != thread->polled.hits ||
        cpu_ns - thread->polled.cpu_ns >= clock_settings.interval_ns)
        thread->active_ns = time_ns;
    if (200 * (cpu_ns - thread->polled.cpu_ns) > time_ns - thread->polled.time_ns) {
        thread->poll_gap_ns = 0;
    } else {
        thread->poll_gap_ns = 4 * thread->poll_gap_ns + first_round_ns;
        thread->poll_gap_ns =
            thread->poll_gap_ns < longest_gap_ns ? thread->poll_gap_ns : longest_gap_ns;
    }
    clock->poll_due_ns = time_ns + thread->poll_gap_ns;
    clock->hits_polled = clock->hits;
    thread->polled =
        (struct activity){time_ns, cpu_ns, clock->hits, clock->wall_hits, clock->sleeps};
}

static void unfollow(struct app_thread *app_thread)
{
    struct cpu_thread *thread = app_thread->cpu;
    if (!thread)
        return;
    clocks_switch_off(thread, true);
    read_activity(app_thread, now_ns());
    account_close_thread(thread);
    met_threads -= thread->clock->owner != NULL;
    thread->clock->owner = NULL;
    timers_free_clock(thread->clock);
    free(thread);
    app_thread->cpu = NULL;
}

static void retune(void)
{
    timers_use_signal(signal_number);
    clocks_tune(signal_number, kernel_frames);
    tuning++;
    tuned_ns = now_ns();
    for (uint32_t i = 0; i < clock_settings.clocks_used; i++)
        clock_settings.clocks[i].poll_due_ns = 0;
    if (!signal_number)
        header_notice("There are no CPU samples: every signal that could take them has a handler.");
}

static void poll_thread(struct app_thread *app_thread, int64_t time_ns, bool settle)
{
    struct cpu_thread *thread = app_thread->cpu;
    read_activity(app_thread, time_ns);
    account_check(thread, settle);
    if (app_thread->is_gone)
        return;
    if (thread->tuning == tuning) {
        if (!settle)
            steer(thread);
    } else if (clocks_switch_off(thread, false)) {
        thread->tuning = tuning;
        steering_begin(thread, false);
    } else {
        thread->clock->poll_due_ns = 0;
    }
}

/* New threads join the end of the list. */
static void meet_new_threads(void)
{
    struct app_thread *thread;
    cds_list_for_each_entry_reverse (thread, &threads, link) {
        if (met_threads == threads_count())
            return;
        if (!thread->cpu && !thread->is_gone)
            follow_late(thread, false);
        if (thread->cpu && !thread->cpu->clock->owner) {
            thread->cpu->clock->owner = thread;
            thread->cpu->clock->poll_due_ns = 0;
            met_threads++;
        }
    }
}

static int64_t poll_threads(int64_t time_ns, enum poll_kind kind)
{
    if (!sampling)
        return POLL_NO_HURRY;
    struct app_thread *thread;
    int signal = signals_claim();
    if (signal != signal_number) {
        /* The handler that would take threads off the wall clock is no longer called. */
        for_each_thread (thread) {
            if (thread->cpu)
                clocks_switch_off(thread->cpu, true);
        }
        signal_number = signal;
        retune();
    }
    int64_t age_ns = time_ns - tuned_ns;
    if (kind == POLL_ROUND && signal && age_ns >= first_round_ns)
        clocks_test_wall();

    if (kind == POLL_ROUND && age_ns > SECOND && time_ns - passed_ns < longest_pass_gap_ns &&
        time_ns - passed_ns < threads_count() * pass_per_thread_ns)
        return POLL_NO_HURRY;
    passed_ns = time_ns;

    bool settle = kind != POLL_ROUND, read_all = settle || time_ns >= process_check_due_ns;
    int64_t process_cpu_ns = read_all ? clock_ns(CLOCK_PROCESS_CPUTIME_ID) : 0, followed_ns = 0;
    steering_new_round();
    meet_new_threads();
    for (uint32_t i = 0, used = clock_settings.clocks_used; i < used; i++) {
        const struct thread_clock *clock = &clock_settings.clocks[i];
        if (!clock->owner ||
            !(read_all || time_ns >= clock->poll_due_ns || clock->hits != clock->hits_polled))
            continue;
        poll_thread(clock->owner, time_ns, settle);
        followed_ns += clock->owner->cpu->polled.cpu_ns - clock->first_cpu_ns;
    }
    clocks_report();
    if (read_all) {
        process_check_due_ns = time_ns + process_check_ns;
        account_check_process(process_cpu_ns, followed_ns);
    }
    if (age_ns < fine_round_ns)
        return age_ns < first_round_ns ? first_round_ns : age_ns;
    return steering_is_unsettled() ? fine_round_ns : POLL_NO_HURRY;
}

/* False while some thread is on the wall clock. */
static bool switch_all_off(void)
{
    bool all_off = true;
    struct app_thread *thread;
    for_each_thread (thread) {
        if (thread->cpu && !clocks_switch_off(thread->cpu, false))
            all_off &= threads_cpu_ns(thread->tid) < 0;
    }
    return all_off;
}

static void stop(void)
{
    sampling = false;
    for (; unlisted_threads; threads_take_news())
        usleep(STOP_POLL_US);
    /* The kernel drops the pending signal of a deleted timer, and a wait that it had already broken
     * would then fail with no handler to restart it. So handlers get time to leave the wall clock.
     */
    for (int polls = 0; polls < STOP_POLLS && !switch_all_off(); polls++)
        usleep(STOP_POLL_US);
    struct app_thread *thread;
    for_each_thread (thread)
        unfollow(thread);
    account_check_process(clock_ns(CLOCK_PROCESS_CPUTIME_ID), 0);
}

static void start(void)
{
    process_check_due_ns = now_ns() + process_check_ns;
    account_open();
    struct app_thread *thread;
    for_each_thread (thread)
        follow_late(thread, true);
    sampling = true;
}

static void configure(JNIEnv *env, const struct options *wanted)
{
    (void)env;
    engine_lock();
    threads_take_news();
    if (!wanted->interval_ns || !timers_init()) {
        if (sampling)
            stop();
    } else if (!sampling || wanted->interval_ns != clock_settings.interval_ns ||
               wanted->kernel != kernel_frames) {
        clock_settings.interval_ns = wanted->interval_ns;
        kernel_frames = wanted->kernel && signals_claim_trap();
        signal_number = signals_claim();
        retune();
        header_set("cpu.period", "%" PRId64, wanted->interval_ns);
        if (!sampling)
            start();
        clocks_report();
    }
    engine_unlock();
}

const struct source cpu_source = {
    .configure = configure,
    .poll = poll_threads,
    .thread_starts = on_thread_start,
    .thread_ends = on_thread_end,
    .thread_changes = on_thread_change,
    .thread_is_gone = unfollow,
};
