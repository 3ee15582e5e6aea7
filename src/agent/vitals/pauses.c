#include "agent/vitals/pauses.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/perf_data.h"
#include "agent/jvm/vmstructs.h"
#include "agent/writer/deliver.h"
#include "base/time.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    QUEUE_SIZE = 512,
    GENERATIONS = 2,
    SPACES = 3, /* in a generation: eden and two survivor spaces */
    CAUSE_BYTES = 40
};

struct pause {
    int64_t start_ns, end_ns;
    uint64_t heap_used;
    char cause[CAUSE_BYTES];
};

static _Atomic bool is_listening;
static const volatile int64_t *spaces_used[GENERATIONS * SPACES];
static size_t space_count;
static const char *cause_now, *cause_before;
static const volatile int64_t *young_collections, *full_collections;

/* One thread at a time adds, at a safepoint; the holder of the engine's lock takes. */
static struct pause queue[QUEUE_SIZE];
static _Atomic uint32_t added, taken;
static _Atomic int64_t started_ns;
static int64_t collections_at_start;
static bool is_concurrent;
static _Atomic uint32_t last_collection;

static int64_t collections(void)
{
    return perf_data_read(young_collections) + perf_data_read(full_collections);
}

/* Some collectors have moved the cause to "lastCause" by the end of the pause. A pause within a
 * concurrent cycle may have none. */
static const char *cause(void)
{
    if (cause_now && strcmp(cause_now, "No GC") != 0)
        return cause_now;
    return cause_before && collections() != collections_at_start ? cause_before : "";
}

void pauses_on_start(void)
{
    if (!is_listening)
        return;
    collections_at_start = collections();
    started_ns = now_ns();
}

void JNICALL pauses_on_finish(jvmtiEnv *unused)
{
    (void)unused;
    struct pause pause = {.start_ns = atomic_exchange(&started_ns, 0), .end_ns = now_ns()};
    uint32_t waiting = added - taken;
    if (!pause.start_ns)
        return;
    if (!is_concurrent && collections() != collections_at_start)
        last_collection = capture_state.gc_count;
    if (waiting == QUEUE_SIZE) {
        capture_count_lost(&event_types[EVENT_GC]);
        return;
    }
    for (size_t i = 0; i < space_count; i++)
        pause.heap_used += (uint64_t)*spaces_used[i];
    strncpy(pause.cause, cause(), sizeof pause.cause - 1);
    queue[added % QUEUE_SIZE] = pause;
    added++;
    if (waiting == QUEUE_SIZE / 2)
        capture_call_writer();
}

static void find_counters(void)
{
    is_concurrent = vm_flag_is_set("UseZGC") || vm_flag_is_set("UseShenandoahGC");
    for (int i = 0; i < GENERATIONS * SPACES; i++) {
        char name[64];
        snprintf(name, sizeof name, "sun.gc.generation.%d.space.%d.used", i / SPACES, i % SPACES);
        const volatile int64_t *used = perf_data_counter(name);
        if (used)
            spaces_used[space_count++] = used;
    }
    cause_now = perf_data_text("sun.gc.cause");
    cause_before = perf_data_text("sun.gc.lastCause");
    young_collections = perf_data_counter("sun.gc.collector.0.invocations");
    full_collections = perf_data_counter("sun.gc.collector.1.invocations");
}

void pauses_listen(bool on)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_counters);
    is_listening = false;
    jvm_set_event(jvm.jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, on);
    started_ns = 0; /* of a pause whose end was not reported */
    is_listening = on;
}

bool pauses_in_progress(void)
{
    return started_ns != 0;
}

uint32_t pauses_last_collection(void)
{
    return last_collection;
}

void pauses_deliver(uint64_t heap_used)
{
    for (uint32_t end = added; taken != end; taken++) {
        const struct pause *pause = &queue[taken % QUEUE_SIZE];
        union value values[] = {[GC_DURATION].number = (uint64_t)(pause->end_ns - pause->start_ns),
                                [GC_HEAP_USED].number = space_count ? pause->heap_used : heap_used,
                                [GC_CAUSE].text = pause->cause};
        deliver(&(struct event){.type = &event_types[EVENT_GC],
                                .time_ns = deliver_time_ns(pause->start_ns),
                                .values = values});
    }
}
