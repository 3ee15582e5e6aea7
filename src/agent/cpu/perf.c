#include "agent/cpu/perf.h"

#include "sigsafe/kernel_ring.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    /* Older headers lack the names of these bits, which follow read_format. */
    BIT_REMOVE_ON_EXEC = 36,
    BIT_SIGTRAP = 37,
    ATTRIBUTE_BYTES = 128,
    MAX_EVENTS = 4096 /* each takes one of the mappings that the process may have */
};

static unsigned open_events;

static size_t ring_bytes(enum clock_kind kind)
{
    return KERNEL_RING_PAGE_BYTES + (kind == CLOCK_KIND_KERNEL ? KERNEL_RING_DATA_BYTES : 0);
}

/* Before Linux 6.1 the trap could interrupt a wait, or kill a thread that had it blocked. */
static bool traps_are_harmless(void)
{
    struct utsname system;
    char *rest;
    long major = uname(&system) ? 0 : strtol(system.release, &rest, 10);
    return major > 6 || (major == 6 && strtol(rest + 1, NULL, 10) >= 1);
}

static int open_event(uint32_t tid, enum clock_kind kind)
{
    union {
        struct perf_event_attr attributes;
        uint64_t words[ATTRIBUTE_BYTES / sizeof(uint64_t)];
    } event = {.words = {0}};
    event.attributes.type = PERF_TYPE_SOFTWARE;
    event.attributes.size = ATTRIBUTE_BYTES;
    event.attributes.config = PERF_COUNT_SW_TASK_CLOCK;
    event.attributes.disabled = 1;
    if (kind == CLOCK_KIND_PERF) {
        /* A signal raised inside the kernel would interrupt a wait that is beginning or ending. */
        event.attributes.exclude_kernel = 1;
        event.attributes.sample_period = (uint64_t)thread_clock_drifting_period_ns();
    } else {
        event.attributes.sample_period = (uint64_t)clock_settings.interval_ns;
        event.attributes.sample_type = PERF_SAMPLE_CALLCHAIN;
        event.attributes.exclude_callchain_user = 1;
        event.words[offsetof(struct perf_event_attr, read_format) / sizeof(uint64_t) + 1] |=
            UINT64_C(1) << BIT_REMOVE_ON_EXEC | UINT64_C(1) << BIT_SIGTRAP;
    }
    return (int)syscall(SYS_perf_event_open, &event, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool signal_thread(int event, uint32_t tid, int signal)
{
    struct f_owner_ex owner = {F_OWNER_TID, (pid_t)tid};
    return fcntl(event, F_SETOWN_EX, &owner) == 0 && fcntl(event, F_SETSIG, signal) == 0 &&
           fcntl(event, F_SETFL, O_ASYNC) == 0;
}

bool perf_open(struct thread_clock *clock, enum clock_kind kind, int signal)
{
    if (kind == CLOCK_KIND_KERNEL && !traps_are_harmless()) {
        errno = ENOSYS;
        return false;
    }
    if (open_events == MAX_EVENTS) {
        errno = ENOMEM;
        return false;
    }
    int event = open_event(clock->tid, kind);
    if (event < 0)
        return false;
    void *ring = MAP_FAILED;
    if (kind == CLOCK_KIND_KERNEL || signal_thread(event, clock->tid, signal))
        ring = mmap(NULL, ring_bytes(kind), PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
    if (ring != MAP_FAILED) {
        open_events++;
        clock->perf_ring = ring;
        clock->perf_ring_bytes = ring_bytes(kind);
        ioctl(event, PERF_EVENT_IOC_ENABLE, 0);
    }
    close(event);
    if (ring == MAP_FAILED)
        errno = ENOMEM; /* the limit on locked memory shows as EPERM */
    return ring != MAP_FAILED;
}

void perf_close(struct thread_clock *clock)
{
    void *ring = atomic_exchange(&clock->perf_ring, NULL);
    if (!ring)
        return;
    while (clock->reading_perf_ring) /* pairs with on_kernel() */
        sched_yield();
    open_events--;
    munmap(ring, clock->perf_ring_bytes);
}
