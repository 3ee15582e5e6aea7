#include "agent/lock/pending.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/klass.h"
#include "agent/lock/holders.h"
#include "agent/lock/thread_fields.h"
#include "agent/source/emit.h"
#include "agent/writer/deliver.h"
#include "base/random.h"
#include "base/time.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    BUCKET_COUNT = 1024,
    MAX_BYTES =
        16 << 20, /* for each of the two events, so that idle threads leave room for locks */
    /* What the JVM and the clock take around a wait: measured, since it cannot be timed within. */
    CALLBACK_COST_NS = 300,
    /* In a capture's words, past the deepest stack. */
    NAME_WORDS_AT = STACK_MAX_DEPTH + 1024
};

/* A wait that goes on is delivered in parts, which are longer when there is much to copy. */
static const int64_t shortest_part_ns = 750 * MILLISECOND, part_per_byte_ns = MICROSECOND;
static const int64_t owner_check_ns = 100 * MILLISECOND;

struct pending_wait {
    struct pending_wait *next;
    uint64_t java_id;
    enum wait_way way;
    bool is_contention;
    uint32_t lock_id, size, word_count;
    uintptr_t monitor;
    struct origin origin; /* its time is that up to which the wait has been delivered */
    const char *class_name;
    uint64_t words[]; /* and then the texts */
};

static struct bucket {
    _Alignas(64) pthread_mutex_t lock;
    _Atomic(struct pending_wait *) first;
    uint64_t random;
} buckets[BUCKET_COUNT];

_Atomic int64_t pending_period_ns;
static _Atomic int64_t bytes_held[2]; /* by is_contention */

static const struct event_type *type_for(bool is_contention)
{
    return &event_types[is_contention ? EVENT_LOCK : EVENT_WAIT];
}

static void discard(struct pending_wait *wait)
{
    if (wait)
        bytes_held[wait->is_contention] -= wait->size;
    free(wait);
}

static struct pending_wait *new_wait(const struct wait_start *start, struct raw_stack stack,
                                     const char *class_name)
{
    const char *name = start->origin.virtual_id ? start->origin.virtual_name : "";
    size_t size = sizeof(struct pending_wait) + stack.count * sizeof *stack.words +
                  strlen(class_name) + strlen(name) + 2;
    struct pending_wait *wait = bytes_held[start->is_contention] < MAX_BYTES ? malloc(size) : NULL;
    if (!wait)
        return NULL;
    bytes_held[start->is_contention] += (int64_t)size;
    *wait = (struct pending_wait){.way = start->way,
                                  .is_contention = start->is_contention,
                                  .lock_id = start->lock_id,
                                  .size = (uint32_t)size,
                                  .word_count = stack.count,
                                  .monitor = start->monitor,
                                  .origin = start->origin};
    char *text = mempcpy(wait->words, stack.words, stack.count * sizeof *stack.words);
    wait->class_name = text;
    text = stpcpy(text, class_name) + 1;
    wait->origin.virtual_name = text;
    stpcpy(text, name);
    return wait;
}

static struct pending_wait *find(const struct bucket *bucket, uint64_t java_id, enum wait_way way,
                                 struct pending_wait **before)
{
    *before = NULL;
    struct pending_wait *wait = bucket->first;
    for (; wait && (wait->java_id != java_id || wait->way != way); wait = wait->next)
        *before = wait;
    return wait;
}

static struct pending_wait *take_out(struct bucket *bucket, uint64_t java_id, enum wait_way way)
{
    struct pending_wait *before, *wait = find(bucket, java_id, way, &before);
    if (wait && before)
        before->next = wait->next;
    else if (wait)
        atomic_store_explicit(&bucket->first, wait->next, memory_order_relaxed);
    return wait;
}

static void put_in(struct pending_wait *wait)
{
    struct bucket *bucket = &buckets[wait->java_id % BUCKET_COUNT];
    pthread_mutex_lock(&bucket->lock);
    /* The JVM announces an Object.wait before it may refuse it, and then announces no end. */
    discard(take_out(bucket, wait->java_id, WAY_OBJECT_WAIT));
    if (pending_period_ns) {
        wait->next = bucket->first;
        atomic_store_explicit(&bucket->first, wait, memory_order_relaxed);
    } else {
        discard(wait);
    }
    pthread_mutex_unlock(&bucket->lock);
}

void pending_begin(JNIEnv *env, const struct wait_start *start)
{
    struct wait_start own = *start;
    char virtual_name[VIRTUAL_NAME_BYTES];
    uint64_t java_id = jvm_thread_id(env, own.thread);
    thread_name_if_virtual(env, own.thread, &own.origin, virtual_name);
    jclass type = (*env)->GetObjectClass(env, own.object);
    struct capture *capture = capture_begin(type_for(own.is_contention));
    if (!capture)
        return;
    struct raw_stack stack = emit_own_stack(capture->words, 0);
    struct pending_wait *wait =
        new_wait(&own, stack, klass_name(env, type, capture->words + NAME_WORDS_AT));
    capture_add(&capture->signal_ns, CALLBACK_COST_NS + now_ns() - own.origin.time_ns);
    capture_end(capture);
    if (!wait) {
        capture_count_lost(type_for(own.is_contention));
        return;
    }
    wait->java_id = wait->origin.waiting_id = java_id;
    put_in(wait);
}

static void emit(const struct pending_wait *wait, uint64_t wait_ns, uint64_t count)
{
    union value values[LOCK_FIELDS] = {[SAMPLE_STACK].raw_stack = {wait->words, wait->word_count},
                                       [SAMPLE_WEIGHT].number = wait_ns,
                                       [LOCK_COUNT].number = count,
                                       [LOCK_CLASS].text = wait->class_name,
                                       [LOCK_OWNER].text = "",
                                       [LOCK_ID].number = wait->lock_id};
    emit_values(type_for(wait->is_contention), wait->origin, values);
}

void pending_end(JNIEnv *env, jthread thread, enum wait_way way)
{
    uint64_t java_id = jvm_thread_id(env, thread), period_ns = (uint64_t)pending_period_ns;
    struct bucket *bucket = &buckets[java_id % BUCKET_COUNT];
    if (!bucket->first)
        return;
    pthread_mutex_lock(&bucket->lock);
    struct pending_wait *wait = take_out(bucket, java_id, way);
    uint64_t random = bucket->random += java_id;
    pthread_mutex_unlock(&bucket->lock);
    if (!wait)
        return;
    /* A wait shorter than the period is kept by chance, and then stands for a whole period. */
    int64_t time_ns = now_ns();
    uint64_t wait_ns = (uint64_t)(time_ns - wait->origin.time_ns);
    random ^= (uint64_t)time_ns;
    if (wait_ns >= period_ns)
        emit(wait, wait_ns, 1);
    else if (random_below(&random, period_ns) < wait_ns)
        emit(wait, period_ns, random_share(&random, period_ns, 1, wait_ns));
    discard(wait);
}

uint32_t pending_parked_for(uint64_t java_id)
{
    struct bucket *bucket = &buckets[java_id % BUCKET_COUNT];
    if (!bucket->first)
        return 0;
    pthread_mutex_lock(&bucket->lock);
    struct pending_wait *before;
    const struct pending_wait *wait = find(bucket, java_id, WAY_PARK, &before);
    uint32_t lock_id = wait ? wait->lock_id : 0;
    pthread_mutex_unlock(&bucket->lock);
    return lock_id;
}

/* Returns the bytes that it has put in the rings. */
static size_t emit_parts(struct bucket *bucket, int64_t time_ns, bool settle)
{
    size_t bytes = 0;
    pthread_mutex_lock(&bucket->lock);
    for (struct pending_wait *wait = bucket->first; wait; wait = wait->next) {
        int64_t age_ns = time_ns - wait->origin.time_ns;
        int64_t part_ns = shortest_part_ns + bytes_held[wait->is_contention] * part_per_byte_ns;
        if (wait->monitor && age_ns > owner_check_ns)
            holders_see_monitor(wait->monitor, time_ns);
        if (age_ns > (settle ? 0 : part_ns)) {
            emit(wait, (uint64_t)age_ns, 0);
            wait->origin.time_ns = time_ns;
            bytes += wait->size;
        }
    }
    pthread_mutex_unlock(&bucket->lock);
    return bytes;
}

void pending_deliver(int64_t time_ns, bool settle)
{
    static int64_t due_ns;
    if (!settle && time_ns < due_ns)
        return;
    due_ns = time_ns + 2 * owner_check_ns;
    size_t bytes = 0;
    for (struct bucket *bucket = buckets; bucket < buckets + BUCKET_COUNT; bucket++) {
        bytes += bucket->first ? emit_parts(bucket, time_ns, settle) : 0;
        if (bytes > MAX_BYTES / 128 || (bytes && bucket == buckets + BUCKET_COUNT - 1)) {
            deliver_rings();
            bytes = 0;
        }
    }
}

void pending_clear(void)
{
    for (struct bucket *bucket = buckets; bucket < buckets + BUCKET_COUNT; bucket++) {
        pthread_mutex_lock(&bucket->lock);
        for (struct pending_wait *wait; (wait = bucket->first); discard(wait))
            bucket->first = wait->next;
        pthread_mutex_unlock(&bucket->lock);
    }
}
