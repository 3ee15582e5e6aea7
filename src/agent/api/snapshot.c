#include "agent/api/snapshot.h"

#include "agent/api/rows.h"
#include "agent/jvm/perf_data.h"
#include "agent/threads/threads.h"
#include "agent/vitals/vitals.h"
#include "agent/writer/deliver.h"
#include "base/map.h"
#include "base/time.h"
#include "schema/histogram.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_METHODS = 1 << 15,
    COLLECTORS = 3
};
#define OTHER_METHODS "[other methods]"

/* Overloads are one method. */
struct method_sums {
    uint64_t cpu_ns;
    uint64_t calls, threw, total_ns, max_ns;
    struct histogram durations;
};

static struct intern names;
static ARRAY(struct method_sums) sums; /* by the name's id - 1 */
static struct map name_by_method;      /* of the catalog */
static int64_t since_ns;
static uint64_t all_cpu_ns;

/* 0 without memory. */
static uint32_t name_id(const char *name)
{
    if (!array_reserve(&sums, sums.count + 1))
        return 0;
    if (sums.count >= MAX_METHODS)
        name = OTHER_METHODS;
    uint32_t id = intern_add(&names, name, strlen(name));
    if (id > sums.count)
        sums.items[sums.count++] = (struct method_sums){0};
    return id;
}

static uint32_t name_of(uint32_t method_id)
{
    uint32_t id = map_get(&name_by_method, method_id);
    if (id)
        return id;
    const struct method *method = catalog_method(engine_catalog(), method_id);
    struct buffer name = {0};
    buffer_printf(&name, "%s.%s", method->holder, method->name);
    id = name_id(buffer_string(&name));
    buffer_free(&name);
    return id && map_put(&name_by_method, method_id, id) ? id : 0;
}

/* Pops frames up to and with the Java method nearest the leaf. Returns its name, or 0. */
static uint32_t pop_method(struct stack *stack)
{
    while (stack->depth) {
        const struct frame *frame = catalog_frame(engine_catalog(), stack->frames[--stack->depth]);
        if (frame->kind <= FRAME_JNI)
            return name_of(frame->method);
    }
    return 0;
}

static void count_calls(const union value *values)
{
    struct stack path = values[CALLS_PATH].stack;
    uint32_t id = pop_method(&path);
    if (!id)
        return;
    /* A recursive call's time is part of that of the call around it. */
    bool is_recursive = false;
    while (path.depth && !is_recursive)
        is_recursive = pop_method(&path) == id;
    struct method_sums *method = &sums.items[id - 1];
    method->calls += values[CALLS_COUNT].number;
    method->threw += *values[CALLS_THREW].text ? values[CALLS_COUNT].number : 0;
    method->total_ns += is_recursive ? 0 : values[CALLS_TOTAL].number;
    method->max_ns = MAX(method->max_ns, values[CALLS_MAX].number);
    histogram_add_text(&method->durations, values[CALLS_HISTOGRAM].text);
}

void snapshot_count(const struct event *event)
{
    if (event->type == &event_types[EVENT_CALLS])
        count_calls(event->values);
    if (event->type != &event_types[EVENT_CPU])
        return;
    struct stack stack = event->values[SAMPLE_STACK].stack;
    uint32_t id = pop_method(&stack);
    all_cpu_ns += event->values[SAMPLE_WEIGHT].number;
    if (id)
        sums.items[id - 1].cpu_ns += event->values[SAMPLE_WEIGHT].number;
}

static void write_row(struct buffer *out, const char *kind, const char *name,
                      const uint64_t *numbers, size_t count)
{
    row_text(out, kind);
    row_text(out, name);
    row_number(out, (int64_t)count);
    for (size_t i = 0; i < count; i++)
        row_number(out, (int64_t)numbers[i]);
}

#define WRITE_ROW(out, kind, name, ...)                                                            \
    write_row(out, kind, name, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static uint64_t percentile_ns(const struct method_sums *method, double share)
{
    return MIN(histogram_middle_ns(histogram_bucket_at(&method->durations, share)), method->max_ns);
}

static void write_methods(struct buffer *out)
{
    for (uint32_t id = 1; id <= sums.count; id++) {
        const struct method_sums *method = &sums.items[id - 1];
        const char *name = intern_get(&names, id);
        if (method->cpu_ns)
            WRITE_ROW(out, "hot", name, method->cpu_ns, all_cpu_ns);
        if (method->calls)
            WRITE_ROW(out, "traced", name, method->calls, method->threw, method->total_ns,
                      percentile_ns(method, 0.5), percentile_ns(method, 0.99), method->max_ns);
    }
}

static void write_threads(struct buffer *out)
{
    ARRAY(uint32_t) tids = {0};
    struct app_thread *thread;
    /* Naming a thread may change the list. */
    for_each_thread (thread)
        out->failed |= !thread->is_gone && thread->java_thread && !array_push(&tids, thread->tid);
    for (size_t i = 0; i < tids.count; i++) {
        int64_t cpu_ns = threads_cpu_ns(tids.items[i]);
        uint32_t id = cpu_ns < 0 ? 0 : threads_identify(tids.items[i], now_ns());
        const struct thread_identity *named = id ? catalog_thread(engine_catalog(), id) : NULL;
        if (named)
            WRITE_ROW(out, "thread", named->name, named->java_id, named->tid, (uint64_t)cpu_ns);
    }
    array_free(&tids);
}

/* HotSpot's ticks are nanoseconds on Linux. */
static uint64_t sum_collectors(const char *counter)
{
    uint64_t sum = 0;
    for (int i = 0; i < COLLECTORS; i++) {
        char name[64];
        snprintf(name, sizeof name, "sun.gc.collector.%d.%s", i, counter);
        sum += (uint64_t)perf_data_read(perf_data_counter(name));
    }
    return sum;
}

void snapshot_write(struct buffer *out)
{
    const union value *now = vitals_read();
    WRITE_ROW(out, "jvm", "", (uint64_t)since_ns, now[JVM_HEAP_USED].number,
              now[JVM_HEAP_COMMITTED].number, now[JVM_HEAP_MAX].number, now[JVM_CLASSES].number,
              now[JVM_CLASSES_UNLOADED].number, sum_collectors("invocations"),
              sum_collectors("time"));
    write_threads(out);
    write_methods(out);
}

static void forget_catalog(const struct catalog *old)
{
    (void)old;
    map_free(&name_by_method);
}

static int64_t poll(int64_t time_ns, enum poll_kind kind)
{
    if (!since_ns)
        since_ns = deliver_time_ns(time_ns);
    if (kind != POLL_LAST)
        return POLL_NO_HURRY;
    for (size_t i = 0; i < sums.count; i++)
        histogram_free(&sums.items[i].durations);
    array_free(&sums);
    intern_free(&names);
    map_free(&name_by_method);
    since_ns = 0;
    all_cpu_ns = 0;
    return POLL_NO_HURRY;
}

const struct source snapshot_source = {.poll = poll, .catalog_ends = forget_catalog};
