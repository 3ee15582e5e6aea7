/* Every thread of the process: Java's announce themselves, and the rest are found in /proc.
 * The list and its threads belong to whoever holds the engine's lock. */
#pragma once

#include "agent/source/source.h"

#include <time.h>
#include <urcu/list.h>
#include <urcu/rculfhash.h>

struct thread_name {
    char *text; /* NULL until it is needed, for a thread that is not Java's */
    uint64_t java_id;
    uint32_t id, generation; /* in the catalog */
};

struct app_thread {
    uint32_t tid;
    bool is_gone; /* it has ended, and goes once its events are delivered */
    bool is_listed;
    bool is_own; /* the profiler's, as it said when it last started or ended as a Java thread */
    int64_t end_cpu_ns; /* its CPU clock when it last left Java, or 0 */

    /* Set while it is a Java thread. It may end, and free the JavaThread, at any moment. */
    jweak peer;
    uintptr_t java_thread;

    /* One native thread can be several Java threads in turn, as "main" and "DestroyJavaVM" are. */
    struct thread_name name, earlier_name;
    int64_t name_since_ns, name_checked_ns, name_patience_ns;

    struct cpu_thread *cpu; /* the CPU source's */

    uint32_t seen_in_scan, rounds_to_watch;
    struct cds_list_head link;
    struct cds_lfht_node node;
};

extern struct cds_list_head threads;
#define for_each_thread(thread) cds_list_for_each_entry (thread, &threads, link)

/* These two run on an attached thread, without the lock. */
bool threads_start(JNIEnv *env);
void threads_stop_events(void);

/* The rest needs the lock. */

/* Applies what Java threads have announced. */
void threads_take_news(void);
/* Looks for threads that have come and gone. With POLL_LAST, forgets them all. */
void threads_poll(int64_t time_ns, enum poll_kind kind);
struct app_thread *threads_find(uint32_t tid);
uint32_t threads_count(void);
/* The thread as it was called at that time: its id in the catalog, or 0. */
uint32_t threads_identify(uint32_t tid, int64_t time_ns);

/* The thread's CPU time, or -1 once it has ended. Needs no lock. */
int64_t threads_cpu_ns(uint32_t tid);
static inline clockid_t threads_cpu_clock(uint32_t tid)
{
    return (clockid_t)(~tid << 3 | 6); /* the kernel's encoding: per thread, scheduler's time */
}

/* Reads /proc/self/task/TID/`name` as a string. False if it cannot. Needs no lock. */
bool threads_read_file(uint32_t tid, const char *name, char *text, size_t size);
