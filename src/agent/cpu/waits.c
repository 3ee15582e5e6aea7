#include "agent/cpu/waits.h"

#include "agent/cpu/timers.h"
#include "agent/threads/threads.h"
#include "base/array.h"
#include "sigsafe/restart.h"

#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <unistd.h>

static const int64_t signal_after_ns = 100 * MICROSECOND, wait_ns = 250 * MICROSECOND;

static int wait_in_poll(void)
{
    return poll(NULL, 0, 1);
}

static int wait_in_select(void)
{
    return select(0, NULL, NULL, NULL, &(struct timeval){.tv_usec = wait_ns / MICROSECOND});
}

static int wait_in_sleep(void)
{
    return usleep(wait_ns / MICROSECOND);
}

static int wait_in_semaphore(void)
{
    sem_t never;
    sem_init(&never, 0, 0);
    struct timespec deadline = timespec_of(clock_ns(CLOCK_REALTIME) + wait_ns);
    return sem_timedwait(&never, &deadline);
}

static int wait_in_epoll(void)
{
    struct epoll_event event;
    int set = epoll_create1(EPOLL_CLOEXEC);
    int result = epoll_wait(set, &event, 1, 1), cause = errno;
    close(set);
    errno = cause;
    return result;
}

bool waits_can_be_restarted(void)
{
    static int (*const waits[])(void) = {wait_in_poll, wait_in_select, wait_in_sleep,
                                         wait_in_semaphore, wait_in_epoll};
    int timer = timers_new_probe();
    bool restarted = timer != NO_TIMER;
    for (size_t i = 0; restarted && i < COUNT_OF(waits); i++) {
        thread_clock_set_timer(timer, 0, signal_after_ns, 0);
        restarted = waits[i]() == 0 || errno != EINTR;
    }
    timers_delete(&timer);
    return restarted;
}

bool waits_allow_signal(uint32_t tid)
{
    char text[256];
    if (!threads_read_file(tid, "syscall", text, sizeof text)) {
        /* Only root may read it in a process that has gained privileges. */
        int64_t before_ns = threads_cpu_ns(tid);
        return threads_cpu_ns(tid) > before_ns;
    }
    char *at = text;
    struct system_call call = {.number = strtol(text, &at, 10)};
    if (at == text || call.number < 0) /* "running", or blocked outside any call */
        return true;
    for (size_t i = 0; i < COUNT_OF(call.arguments); i++)
        call.arguments[i] = strtoull(at, &at, 16);
    return restart_is_exact(&call);
}

int64_t waits_signal_cost_ns(int signal)
{
    int64_t least_ns = INT64_MAX;
    for (int i = 0; i < 8; i++) {
        int64_t start_ns = now_ns();
        raise(signal);
        int64_t cost_ns = now_ns() - start_ns;
        least_ns = cost_ns < least_ns ? cost_ns : least_ns;
    }
    return least_ns;
}
