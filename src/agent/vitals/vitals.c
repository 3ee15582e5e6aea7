#include "agent/vitals/vitals.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/perf_data.h"
#include "agent/resolve/unloading.h"
#include "agent/threads/threads.h"
#include "agent/vitals/pauses.h"
#include "agent/writer/deliver.h"
#include "agent/writer/header.h"
#include "base/time.h"

#include <dlfcn.h>
#include <string.h>

enum {
    /* Single starts and ends are listed in bursts of this many, and at this rate in the long run.
     */
    CHANGES_IN_A_BURST = 1000,
    CHANGES_A_SECOND = 100
};

static const int64_t least_gap_ns = 200 * MILLISECOND, longest_gap_ns = 800 * MILLISECOND;

/* A class from the shared archive is counted apart from the others. */
struct class_counter {
    const volatile int64_t *own, *shared;
};

struct thread_change {
    int64_t time_ns;
    uint32_t tid;
    bool starts;
};

static bool is_on;
static jlong (*total_memory)(void), (*free_memory)(void), (*max_memory)(void);
static struct class_counter loaded, unloaded;
static const volatile int64_t *java_threads;

/* The last reading, with running totals where the event has growth. */
static union value reading[JVM_FIELDS], delivered[JVM_FIELDS];
static int64_t delivered_ns;

static ARRAY(struct thread_change) changes;
static int64_t changes_paid_until_ns;
static uint64_t unlisted_changes;

static void find_counters(void)
{
    total_memory = dlsym(jvm.library, "JVM_TotalMemory");
    free_memory = dlsym(jvm.library, "JVM_FreeMemory");
    max_memory = dlsym(jvm.library, "JVM_MaxMemory");
    loaded = (struct class_counter){perf_data_counter("java.cls.loadedClasses"),
                                    perf_data_counter("java.cls.sharedLoadedClasses")};
    unloaded = (struct class_counter){perf_data_counter("java.cls.unloadedClasses"),
                                      perf_data_counter("java.cls.sharedUnloadedClasses")};
    java_threads = perf_data_counter("java.threads.live");
}

/* These calls wait for a collection to end, and the writer must not. */
static void read_heap(void)
{
    if (!total_memory || !free_memory || !max_memory || pauses_in_progress() ||
        unloading_is_urgent() || !jvm_env())
        return;
    jlong committed = total_memory(), unused = free_memory();
    if (total_memory() != committed || unused > committed)
        return;
    reading[JVM_HEAP_USED].number = (uint64_t)(committed - unused);
    reading[JVM_HEAP_COMMITTED].number = (uint64_t)committed;
    reading[JVM_HEAP_MAX].number = (uint64_t)max_memory();
}

static uint64_t count_classes(struct class_counter counter)
{
    return (uint64_t)(perf_data_read(counter.own) + perf_data_read(counter.shared));
}

static void read_all(void)
{
    read_heap();
    reading[JVM_CLASSES_UNLOADED].number = count_classes(unloaded);
    reading[JVM_CLASSES_LOADED].number = count_classes(loaded);
    reading[JVM_CLASSES].number =
        reading[JVM_CLASSES_LOADED].number - reading[JVM_CLASSES_UNLOADED].number;
    reading[JVM_THREADS].number = java_threads ? (uint64_t)*java_threads : threads_count();
}

const union value *vitals_read(void)
{
    read_all();
    return reading;
}

static void deliver_reading(int64_t time_ns)
{
    union value values[JVM_FIELDS];
    for (int i = 0; i < JVM_FIELDS; i++)
        values[i].number = reading[i].number - (i >= JVM_FIRST_GROWTH ? delivered[i].number : 0);
    deliver_now(EVENT_JVM, values);
    memcpy(delivered, reading, sizeof delivered);
    delivered_ns = time_ns;
}

static void on_thread_change(const struct app_thread *thread, int64_t time_ns, bool starts)
{
    const int64_t price_ns = SECOND / CHANGES_A_SECOND;
    if (thread->is_own)
        return;
    reading[starts ? JVM_THREADS_STARTED : JVM_THREADS_ENDED].number++;
    if (changes_paid_until_ns < time_ns)
        changes_paid_until_ns = time_ns;
    if (changes_paid_until_ns - time_ns < CHANGES_IN_A_BURST * price_ns &&
        array_push(&changes, (struct thread_change){time_ns, thread->tid, starts}))
        changes_paid_until_ns += price_ns;
    else
        unlisted_changes++;
}

static void deliver_changes(void)
{
    /* Naming a thread may bring more news. */
    for (size_t i = 0; i < changes.count; i++) {
        struct thread_change change = changes.items[i];
        deliver(&(struct event){
            .type = &event_types[change.starts ? EVENT_THREAD_START : EVENT_THREAD_END],
            .time_ns = deliver_time_ns(change.time_ns),
            .thread = threads_identify(change.tid, change.time_ns),
            .values = reading});
    }
    changes.count = 0;
    if (unlisted_changes)
        deliver_now(EVENT_COUNTER, (union value[]){[COUNTER_NAME].text = "threads.unlisted",
                                                   [COUNTER_ADDED].number = unlisted_changes});
    unlisted_changes = 0;
}

static int64_t poll(int64_t time_ns, enum poll_kind kind)
{
    if (kind == POLL_LAST) {
        pauses_deliver(reading[JVM_HEAP_USED].number);
        array_free(&changes);
    }
    if (!is_on)
        return POLL_NO_HURRY;
    bool is_due = kind != POLL_ROUND || time_ns - delivered_ns >= longest_gap_ns;
    deliver_changes();
    if (is_due || time_ns - delivered_ns >= least_gap_ns) {
        read_all();
        if (is_due || memcmp(reading, delivered, sizeof reading) != 0)
            deliver_reading(time_ns);
    }
    pauses_deliver(reading[JVM_HEAP_USED].number);
    return POLL_NO_HURRY;
}

static void configure(JNIEnv *env, const struct options *wanted)
{
    (void)env;
    bool on = wanted->depth != 0;
    if (on == is_on)
        return;
    pauses_listen(on);
    engine_lock();
    is_on = on;
    if (on && !total_memory)
        find_counters();
    if (on) {
        read_all();
        memcpy(delivered, reading, sizeof delivered);
        delivered_ns = 0;
    }
    if (on && !loaded.own)
        header_notice("With -XX:-UsePerfData, classes are not counted, and a GC pause has no cause "
                      "and the heap's use from a moment later.");
    engine_unlock();
}

const struct source vitals_source = {
    .configure = configure,
    .poll = poll,
    .thread_changes = on_thread_change,
};
