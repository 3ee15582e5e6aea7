#include "agent/cpu/timers.h"

#include "agent/threads/threads.h"
#include "base/pages.h"
#include "sigsafe/capture.h"
#include "sigsafe/inquiry.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Atomic int timer_signal;
static _Atomic int64_t timers_left;
static _Atomic uint32_t first_free; /* a hint */

bool timers_init(void)
{
    if (clock_settings.clocks)
        return true;
    struct timespec tick;
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    clock_settings.tick_ns = tick.tv_nsec;
    /* Each timer takes one of the user's queued signals. The application keeps half of them. */
    struct rlimit limit = {0};
    getrlimit(RLIMIT_SIGPENDING, &limit);
    timers_left = (int64_t)(limit.rlim_cur / 2);
    clock_settings.clocks = pages_reserve(MAX_THREAD_CLOCKS * sizeof(struct thread_clock));
    return clock_settings.clocks != NULL;
}

void timers_use_signal(int signal)
{
    timer_signal = signal;
}

struct thread_clock *timers_new_clock(uint32_t tid)
{
    for (uint32_t index = first_free; index < MAX_THREAD_CLOCKS; index++) {
        struct thread_clock *clock = &clock_settings.clocks[index];
        uint32_t vacant = 0, used = clock_settings.clocks_used;
        if (clock->tid || !atomic_compare_exchange_strong(&clock->tid, &vacant, tid))
            continue;
        while (used <= index &&
               !atomic_compare_exchange_weak(&clock_settings.clocks_used, &used, index + 1))
            continue;
        first_free = index + 1;
        /* Its last thread may have been in the handler, changing clocks, as it was freed. */
        clock->kind = CLOCK_KIND_OFF;
        clock->tick_timer = clock->wall_timers[0] = clock->wall_timers[1] = NO_TIMER;
        clock->hits = 0;
        clock->wall_hits = 0;
        clock->may_use_wall = false;
        clock->last_run_was_long = false;
        clock->run_ns = clock->walk_ns = clock->rest_until_ns = clock->deferred_ns = 0;
        clock->readings_to_reckon = 0;
        clock->sleeps = 0;
        clock->disturbed_waits = 0;
        clock->random = (uint64_t)now_ns() * tid;
        return clock;
    }
    first_free = 0;
    return NULL;
}

void timers_free_clock(struct thread_clock *clock)
{
    timers_delete_all(clock);
    clock->tid = 0;
    uint32_t index = (uint32_t)(clock - clock_settings.clocks);
    if (index < first_free)
        first_free = index;
}

static int new_timer(clockid_t source, uint32_t tid, uint64_t value)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = timer_signal,
                             .sigev_value.sival_ptr =
                                 (void *)(is_inquiry(value) ? value : TIMER_TAG | value),
                             ._sigev_un._tid = (pid_t)tid};
    int timer;
    if (--timers_left >= 0 && syscall(SYS_timer_create, source, &event, &timer) == 0)
        return timer;
    timers_left++;
    return NO_TIMER;
}

void timers_delete(int *timer)
{
    if (*timer == NO_TIMER)
        return;
    syscall(SYS_timer_delete, *timer);
    *timer = NO_TIMER;
    timers_left++;
}

bool timers_need_tick(struct thread_clock *clock)
{
    if (clock->tick_timer == NO_TIMER)
        clock->tick_timer =
            new_timer(threads_cpu_clock(clock->tid), clock->tid, clock - clock_settings.clocks);
    return clock->tick_timer != NO_TIMER;
}

bool timers_need_wall(struct thread_clock *clock)
{
    for (int i = 0; i < WALL_TIMERS; i++) {
        if (clock->wall_timers[i] == NO_TIMER)
            clock->wall_timers[i] = new_timer(CLOCK_MONOTONIC, clock->tid,
                                              TIMER_IS_WALL | (clock - clock_settings.clocks));
        if (clock->wall_timers[i] == NO_TIMER)
            return false;
    }
    return true;
}

void timers_delete_all(struct thread_clock *clock)
{
    clock->kind = CLOCK_KIND_OFF;
    for (int i = 0; i < WALL_TIMERS; i++)
        timers_delete(&clock->wall_timers[i]);
    timers_delete(&clock->tick_timer);
}

int timers_new_probe(void)
{
    return new_timer(CLOCK_MONOTONIC, capture_origin().tid, TIMER_IS_WALL | MAX_THREAD_CLOCKS);
}

void timers_inquire(int *timer, uint32_t tid, uint64_t inquiry)
{
    if (*timer == NO_TIMER && timer_signal)
        *timer = new_timer(threads_cpu_clock(tid), tid, inquiry);
    /* Setting it anew would keep it ahead of a thread that each tick preempts. */
    struct itimerspec left;
    if (*timer != NO_TIMER && syscall(SYS_timer_gettime, *timer, &left) == 0 &&
        !left.it_value.tv_nsec)
        thread_clock_set_timer(*timer, 0, 1, 0);
}
