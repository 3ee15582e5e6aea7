#include "agent/threads/threads.h"

#include "agent/engine.h"
#include "agent/jvm/jvm.h"
#include "agent/threads/news.h"
#include "agent/threads/table.h"
#include "base/array.h"
#include "base/time.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Scanning takes at most one part in this many of the time. */
    SCAN_SHARE = 500,
    IDLE_SCAN_SHARE = 20000,
    ROUNDS_TO_WATCH = 4 /* after it leaves Java, for the end of the native thread */
};

CDS_LIST_HEAD(threads);

static uint32_t count, scans;
static bool needs_sweep;
static int64_t scanned_ns, scan_cost_ns;
static ARRAY(jweak) stale_peers; /* deleting them needs an attached thread */

uint32_t threads_count(void)
{
    return count;
}

int64_t threads_cpu_ns(uint32_t tid)
{
    return clock_ns(threads_cpu_clock(tid));
}

bool threads_read_file(uint32_t tid, const char *name, char *text, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%u/%s", tid, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t length = read(file, text, size - 1);
    close(file);
    text[length > 0 ? length : 0] = 0;
    return length > 0;
}

static struct app_thread *list(struct app_thread *thread)
{
    if (thread) {
        thread->is_listed = true;
        thread->seen_in_scan = scans;
        cds_list_add_tail(&thread->link, &threads);
        count++;
    }
    return thread;
}

static void drop_peer(jweak peer)
{
    if (peer)
        (void)array_push(&stale_peers, peer);
}

static void apply_start(struct app_thread *thread, const struct thread_news *news)
{
    free(thread->earlier_name.text);
    thread->earlier_name = thread->name;
    thread->name = (struct thread_name){news->name, news->java_id, 0, 0};
    thread->name_since_ns = news->time_ns;
    thread->name_checked_ns = thread->name_patience_ns = 0;
    drop_peer(thread->peer);
    thread->peer = news->peer;
    thread->java_thread = news->java_thread;
}

void threads_take_news(void)
{
    for (struct thread_news *news; (news = news_next()); free(news)) {
        struct app_thread *thread = news->added ? list(news->added) : threads_find(news->tid);
        if (!thread && news->name)
            thread = list(table_add(news->tid));
        if (!thread) {
            free(news->name);
            drop_peer(news->peer);
        } else if (news->name) {
            apply_start(thread, news);
        } else {
            thread->java_thread = 0;
            thread->end_cpu_ns = news->end_cpu_ns;
            thread->rounds_to_watch = ROUNDS_TO_WATCH;
            needs_sweep = true;
        }
        if (!thread || news->was_running)
            continue;
        thread->is_own = news->is_own;
        for (const struct source *const *source = sources; *source; source++)
            if ((*source)->thread_changes)
                (*source)->thread_changes(thread, news->time_ns, news->name != NULL);
    }
}

static void scan(void)
{
    int64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return;
    scans++;
    struct app_thread *thread;
    for (const struct dirent *task; (task = readdir(tasks));) {
        uint32_t tid = (uint32_t)strtoul(task->d_name, NULL, 10);
        if (tid && (thread = threads_find(tid)))
            thread->seen_in_scan = scans;
        else if (tid)
            list(table_add(tid));
    }
    closedir(tasks);
    /* A listing can miss a thread when others end during it. */
    for_each_thread (thread) {
        if (thread->seen_in_scan != scans && threads_cpu_ns(thread->tid) < 0)
            thread->is_gone = needs_sweep = true;
    }
    scanned_ns = now_ns();
    scan_cost_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
}

/* Java threads announce their end, so a few clocks may explain a shorter list without a scan. */
static bool find_ended_native_threads(void)
{
    bool found = false;
    struct app_thread *thread;
    for_each_thread (thread) {
        if (!thread->java_thread && !thread->is_gone && threads_cpu_ns(thread->tid) < 0)
            found = thread->is_gone = needs_sweep = true;
    }
    return found;
}

static bool needs_scan(int64_t time_ns)
{
    if (time_ns - scanned_ns < SCAN_SHARE * scan_cost_ns)
        return false;
    /* The folder has a link per thread. One that ends can hide one that starts, for a while. */
    struct stat tasks;
    return time_ns - scanned_ns > SECOND + IDLE_SCAN_SHARE * scan_cost_ns ||
           (stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink != count + 2 &&
            (tasks.st_nlink > count + 2 || !find_ended_native_threads()));
}

static void retire(struct app_thread *thread, struct cds_list_head *removed)
{
    for (const struct source *const *source = sources; *source; source++)
        if ((*source)->thread_is_gone)
            (*source)->thread_is_gone(thread);
    drop_peer(thread->peer);
    free(thread->name.text);
    free(thread->earlier_name.text);
    thread->is_listed = false;
    cds_list_move(&thread->link, removed);
    count--;
}

/* Retires the threads that were gone before this round's drain, and marks those gone since. */
static void sweep(bool all)
{
    CDS_LIST_HEAD(removed);
    struct app_thread *thread, *next;
    needs_sweep = false;
    cds_list_for_each_entry_safe (thread, next, &threads, link) {
        if (all || thread->is_gone) {
            retire(thread, &removed);
        } else if (thread->rounds_to_watch) {
            thread->rounds_to_watch--;
            thread->is_gone = threads_cpu_ns(thread->tid) < 0;
            needs_sweep = true;
        }
    }
    table_remove(&removed);
}

void threads_poll(int64_t time_ns, enum poll_kind kind)
{
    if (needs_sweep || kind == POLL_LAST)
        sweep(kind == POLL_LAST);
    if (kind == POLL_SETTLE || (kind == POLL_ROUND && needs_scan(time_ns)))
        scan();
    JNIEnv *env = stale_peers.count ? jvm_env() : NULL;
    while (env && stale_peers.count)
        (*env)->DeleteWeakGlobalRef(env, stale_peers.items[--stale_peers.count]);
    if (kind == POLL_LAST) {
        array_free(&stale_peers);
        table_destroy();
    }
}

bool threads_start(JNIEnv *env)
{
    if (!table_create())
        return false;
    engine_lock();
    scan();
    engine_unlock();
    news_start(env);
    return true;
}

void threads_stop_events(void)
{
    news_stop();
}
