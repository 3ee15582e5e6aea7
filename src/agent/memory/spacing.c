#include "agent/memory/spacing.h"

#include "agent/engine.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/peek.h"
#include "agent/jvm/vmstructs.h"
#include "agent/threads/threads.h"
#include "base/map.h"
#include "base/random.h"
#include "base/time.h"
#include "sigsafe/jvm_layout.h"

#include <math.h>
#include <sys/param.h>

enum {
    WORD_BYTES = 8,
    MAX_COUNTER_WORDS = 32,
    JVM_DEFAULT_PERIOD = 512 << 10,
    JVM_LONGEST_GAP = 19,         /* in periods: it draws from 26 bits */
    LONGEST_GAP_BYTES = 16 << 20, /* so that a thread soon learns of a new period */
    WARY_SAMPLES = 256
};

/* Offsets from a thread's TLAB, which its count of bytes and its alarm follow. */
static struct {
    int tlab, start, top, end, desired_words, waste_words, allocated, alarm;
} layout;

/* Positions are counts of the bytes that the thread has allocated. */
static _Thread_local struct {
    uint64_t point, period_end, random;
    uint32_t run;
} own;

static _Atomic uint64_t period, longest_period = JVM_DEFAULT_PERIOD;
static _Atomic uint32_t run;
static _Atomic bool steers;
static _Atomic int32_t wary_samples;

/* Where the threads stood when this run began. */
static pthread_mutex_t starts_lock = PTHREAD_MUTEX_INITIALIZER;
static struct map start_ids;
static ARRAY(uint64_t) starts;

static bool learn_layout(void)
{
    const char *tlab = "ThreadLocalAllocBuffer";
    int allocated = vm_offset("Thread", "_allocated_bytes");
    layout.tlab = vm_offset("Thread", "_tlab");
    layout.start = vm_offset(tlab, "_start");
    layout.top = vm_offset(tlab, "_top");
    /* _end is where the alarm rings; the true end, which the tables leave out, comes next. */
    layout.end = vm_offset(tlab, "_end") + WORD_BYTES;
    layout.desired_words = vm_offset(tlab, "_desired_size");
    layout.waste_words = vm_offset(tlab, "_refill_waste_limit");
    layout.allocated = allocated - layout.tlab;
    /* The tables leave out the next member: the heap sampler, which begins with its gap. */
    layout.alarm = layout.allocated + WORD_BYTES;
    return jvm_layout.recognised && layout.tlab > 0 && layout.start >= 0 && layout.top >= 0 &&
           layout.desired_words == layout.end + WORD_BYTES && layout.waste_words >= 0 &&
           layout.allocated == vm_size(tlab) && layout.allocated < MAX_COUNTER_WORDS * WORD_BYTES;
}

/* A collection may be retiring the TLAB, which clears its start before its top. */
static uint64_t tlab_used(uintptr_t tlab)
{
    uintptr_t top = word_at(tlab, layout.top), start = word_at(tlab, layout.start);
    return start && top > start ? top - start : 0;
}

static uint64_t position_of(uintptr_t tlab)
{
    uint64_t retired = word_at(tlab, layout.allocated);
    return retired + tlab_used(tlab);
}

static void note_starts(void)
{
    struct app_thread *thread;
    engine_lock();
    threads_take_news();
    for_each_thread (thread) {
        uint64_t copy[MAX_COUNTER_WORDS];
        if (thread->java_thread &&
            peek_now(thread->java_thread + layout.tlab, copy, (size_t)layout.alarm) &&
            array_push(&starts, position_of((uintptr_t)copy)))
            map_put(&start_ids, thread->java_thread, (uint32_t)starts.count);
    }
    engine_unlock();
}

void spacing_start(uint64_t period_bytes)
{
    pthread_mutex_lock(&starts_lock);
    if (!run)
        steers = learn_layout();
    map_free(&start_ids);
    array_free(&starts);
    if (period_bytes) {
        period = period_bytes;
        longest_period = MAX(longest_period, period_bytes);
        wary_samples = WARY_SAMPLES;
        if (steers)
            note_starts();
    }
    run++;
    pthread_mutex_unlock(&starts_lock);
}

uint64_t *spacing_random(void)
{
    if (!own.random)
        own.random = (uint64_t)now_ns() ^ (uintptr_t)&own;
    return &own.random;
}

static void next_period(uint64_t period_bytes)
{
    own.point = own.period_end + random_below(spacing_random(), period_bytes);
    own.period_end += period_bytes;
}

static void begin_at(uint64_t position)
{
    own.run = run;
    own.period_end = position;
    next_period(period);
}

/* The lock is busy only while another run begins, which makes this one's start unimportant. */
static uint64_t start_of(uintptr_t thread, uint64_t latest)
{
    if (pthread_mutex_trylock(&starts_lock))
        return latest;
    uint32_t id = map_get(&start_ids, thread);
    uint64_t start = id ? starts.items[id - 1] : latest;
    pthread_mutex_unlock(&starts_lock);
    return MIN(start, latest);
}

/* Moves on to the first point at or after `position`, and returns a period for each one passed. */
static uint64_t pass_points(uint64_t position)
{
    uint64_t period_bytes = period, weight = 0;
    while (own.point < position) {
        uint64_t whole = position > own.period_end ? (position - own.period_end) / period_bytes : 0;
        weight += (1 + whole) * period_bytes;
        own.period_end += whole * period_bytes;
        next_period(period_bytes);
    }
    return weight;
}

/* Before JDK 25 an object outside the TLAB rings the alarm only if it is larger than the whole gap,
 * however much of that the TLAB has used up. Such an object is larger than the TLAB's free space,
 * and than the space that may be wasted. Gaps below both catch it, at the price of false alarms. */
static uint64_t wary_gap(uintptr_t tlab, uint64_t gap)
{
    uint64_t size = word_at(tlab, layout.desired_words) * WORD_BYTES;
    uintptr_t top = word_at(tlab, layout.top), end = word_at(tlab, layout.end);
    uint64_t waste = word_at(tlab, layout.waste_words) * WORD_BYTES;
    uint64_t near = MAX(top && end > top ? (end - top) / 2 : 0, waste);
    return gap > size + near ? gap - size : MIN(gap, near);
}

static void set_alarm(uintptr_t tlab, uint64_t position)
{
    volatile uint64_t *alarm = (uint64_t *)(tlab + layout.alarm);
    if (*alarm > JVM_LONGEST_GAP * longest_period) {
        steers = false; /* that is no gap: this JVM keeps something else there */
        return;
    }
    uint64_t gap = MIN(own.point - position, LONGEST_GAP_BYTES);
    if (jvm.version < 25 && wary_samples > 0)
        gap = wary_gap(tlab, gap);
    *alarm = MAX(gap, 1);
}

void spacing_thread_starts(void)
{
    uintptr_t thread = steers ? own_java_thread() : 0;
    if (!thread)
        return;
    uint64_t position = position_of(thread + layout.tlab);
    begin_at(position);
    set_alarm(thread + layout.tlab, position);
}

/* The size over the chance that the JVM's exponential gaps pick the object. */
static uint64_t weigh_unsteered(uint64_t size)
{
    return (uint64_t)llround((double)size / -expm1(-(double)size / (double)period));
}

uint64_t spacing_weigh(uint64_t size)
{
    uintptr_t thread = steers ? (uintptr_t)pthread_getspecific(jvm_layout.thread_key) : 0;
    if (!thread)
        return weigh_unsteered(size);
    uintptr_t tlab = thread + layout.tlab;
    uint64_t end = position_of(tlab), start = end - MIN(size, end);
    bool is_first = own.run != run;
    if (is_first)
        begin_at(start_of(thread, start));
    /* A point that the alarm has missed goes to this object, so totals stay right. */
    uint64_t weight = pass_points(start);
    if (weight && !is_first)
        wary_samples = WARY_SAMPLES;
    if (size >= 2 * period) {
        /* It cannot be missed, so it stands for itself, and the periods leave it out. */
        weight += size;
        own.point += size;
        own.period_end += size;
    } else {
        weight += pass_points(end);
    }
    if (weight && wary_samples > 0)
        wary_samples--;
    set_alarm(tlab, end);
    return weight;
}
