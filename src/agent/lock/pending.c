#include "agent/lock/pending.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/klass.h"
#include "agent/lock/holders.h"
#include "agent/lock/thread_fields.h"
#include "agent/source/emit.h"
#include "agent/wall/unmounted.h"
#include "agent/writer/deliver.h"
#include "base/random.h"
#include "base/time.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    BUCKET_COUNT = 4096,
    MAX_BYTES = 16 << 20, /* for each kind, so that idle threads leave room for locks */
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
    enum wait_kind kind;
    uint32_t lock_id, size, word_count;
    uint32_t stands_for; /* waits, for KIND_WALL */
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

_Atomic int64_t pending_periods_ns[KIND_COUNT];
static _Atomic int64_t bytes_held[KIND_COUNT];

static const struct event_type *type_for(enum wait_kind kind)
{
    static const enum event_id ids[] = {
        [KIND_WAIT] = EVENT_WAIT, [KIND_LOCK] = EVENT_LOCK, [KIND_WALL] = EVENT_WALL};
    return &event_types[ids[kind]];
}

static void discard(struct pending_wait *wait)
{
    if (wait)
        bytes_held[wait->kind] -= wait->size;
    free(wait);
}

static struct pending_wait *new_wait(const struct wait_start *start, struct raw_stack stack,
                                     const char *class_name)
{
    const char *name = start->origin.virtual_id ? start->origin.virtual_name : "";
    size_t size = sizeof(struct pending_wait) + stack.count * sizeof *stack.words +
                  strlen(class_name) + strlen(name) + 2;
    struct pending_wait *wait = bytes_held[start->kind] < MAX_BYTES ? malloc(size) : NULL;
    if (!wait)
        return NULL;
    bytes_held[start->kind] += (int64_t)size;
    *wait = (struct pending_wait){.way = start->way,
                                  .kind = start->kind,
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
    discard(take_out(bucket, wait->java_id, wait->way == WAY_AWAY ? WAY_AWAY : WAY_OBJECT_WAIT));
    if (pending_periods_ns[wait->kind]) {
        wait->next = bucket->first;
        atomic_store_explicit(&bucket->first, wait, memory_order_relaxed);
    } else {
        discard(wait);
    }
    pthread_mutex_unlock(&bucket->lock);
}

/* There may be millions of virtual threads. Once half the room is taken, each further sixteenth of
 * it halves a wait's chance to be kept. Gives the waits that this one stands for, or 0. */
static uint32_t draw_lot(const struct wait_start *start)
{
    int64_t halvings = bytes_held[KIND_WALL] / (MAX_BYTES / 16) - 7;
    if (start->kind != KIND_WALL || halvings <= 0)
        return 1;
    uint64_t random = (uint64_t)start->origin.time_ns;
    uint32_t one_in = 1U << MIN(halvings, 8);
    return random_below(&random, one_in) ? 0 : one_in;
}

void pending_begin(JNIEnv *env, const struct wait_start *start)
{
    uint32_t stands_for = draw_lot(start);
    if (!stands_for)
        return;
    struct wait_start own = *start;
    char virtual_name[VIRTUAL_NAME_BYTES];
    uint64_t java_id = jvm_thread_id(env, own.thread);
    thread_name_if_virtual(env, own.thread, &own.origin, virtual_name);
    jclass type = own.object ? (*env)->GetObjectClass(env, own.object) : NULL;
    struct capture *capture = capture_begin(type_for(own.kind));
    if (!capture)
        return;
    struct raw_stack stack = emit_own_stack(capture->words, 0);
    struct pending_wait *wait =
        new_wait(&own, stack, type ? klass_name(env, type, capture->words + NAME_WORDS_AT) : "");
    capture_add(&capture->signal_ns, CALLBACK_COST_NS + now_ns() - own.origin.time_ns);
    capture_end(capture);
    if (!wait) {
        capture_count_lost(type_for(own.kind));
        return;
    }
    wait->java_id = wait->origin.waiting_id = java_id;
    wait->stands_for = stands_for;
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
    emit_values(type_for(wait->kind), wait->origin, values);
}

/* As many periods as samples would have found it waiting. */
static void emit_periods(const struct pending_wait *wait, uint64_t wait_ns, uint64_t *random)
{
    uint64_t period_ns = (uint64_t)pending_periods_ns[KIND_WALL];
    uint64_t periods = period_ns ? random_share(random, wait_ns, wait->stands_for, period_ns) : 0;
    union value values[WALL_FIELDS] = {[SAMPLE_STACK].raw_stack = {wait->words, wait->word_count},
                                       [SAMPLE_WEIGHT].number = periods * period_ns,
                                       [WALL_STATE].text = STATE_UNMOUNTED};
    if (periods)
        emit_values(type_for(KIND_WALL), wait->origin, values);
}

void pending_end(JNIEnv *env, jthread thread, enum wait_way way)
{
    uint64_t java_id = jvm_thread_id(env, thread);
    struct bucket *bucket = &buckets[java_id % BUCKET_COUNT];
    if (!bucket->first)
        return;
    pthread_mutex_lock(&bucket->lock);
    struct pending_wait *wait = take_out(bucket, java_id, way);
    uint64_t random = bucket->random += java_id;
    pthread_mutex_unlock(&bucket->lock);
    if (!wait)
        return;
    int64_t time_ns = now_ns();
    uint64_t period_ns = (uint64_t)pending_periods_ns[wait->kind];
    uint64_t wait_ns = (uint64_t)(time_ns - wait->origin.time_ns);
    random ^= (uint64_t)time_ns;
    /* A wait shorter than the period is kept by chance, and then stands for a whole period. */
    if (wait->kind == KIND_WALL)
        emit_periods(wait, wait_ns, &random);
    else if (wait_ns >= period_ns)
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
static size_t emit_parts(struct bucket *bucket, enum wait_kind kind, int64_t time_ns, bool settle)
{
    size_t bytes = 0;
    int64_t part_ns = settle ? 0 : shortest_part_ns + bytes_held[kind] * part_per_byte_ns;
    pthread_mutex_lock(&bucket->lock);
    for (struct pending_wait *wait = bucket->first; wait; wait = wait->next) {
        int64_t age_ns = wait->kind == kind ? time_ns - wait->origin.time_ns : 0;
        if (wait->monitor && age_ns > owner_check_ns)
            holders_see_monitor(wait->monitor, time_ns);
        if (age_ns <= part_ns)
            continue;
        if (kind == KIND_WALL)
            emit_periods(wait, (uint64_t)age_ns, &bucket->random);
        else
            emit(wait, (uint64_t)age_ns, 0);
        wait->origin.time_ns = time_ns;
        bytes += wait->size;
    }
    pthread_mutex_unlock(&bucket->lock);
    return bytes;
}

void pending_deliver(enum wait_kind kind, int64_t time_ns, bool settle)
{
    static int64_t due_ns[KIND_COUNT];
    if (!bytes_held[kind] || (!settle && time_ns < due_ns[kind]))
        return;
    /* Only a lock has an owner to look at between its parts. */
    due_ns[kind] = time_ns + (kind == KIND_LOCK
                                  ? 2 * owner_check_ns
                                  : (shortest_part_ns + bytes_held[kind] * part_per_byte_ns) / 4);
    size_t bytes = 0;
    for (struct bucket *bucket = buckets; bucket < buckets + BUCKET_COUNT; bucket++) {
        bytes += bucket->first ? emit_parts(bucket, kind, time_ns, settle) : 0;
        if (bytes > MAX_BYTES / 128 || (bytes && bucket == buckets + BUCKET_COUNT - 1)) {
            deliver_rings();
            bytes = 0;
        }
    }
}

static void forget_kind(struct bucket *bucket, enum wait_kind kind)
{
    pthread_mutex_lock(&bucket->lock);
    for (struct pending_wait *next, *wait = bucket->first; wait; wait = next) {
        next = wait->next;
        if (wait->kind == kind)
            discard(take_out(bucket, wait->java_id, wait->way));
    }
    pthread_mutex_unlock(&bucket->lock);
}

void pending_tune(enum wait_kind kind, int64_t period_ns)
{
    /* A wait that counts its bytes after this finds the period 0 in put_in. */
    pending_periods_ns[kind] = period_ns;
    for (size_t i = 0; !period_ns && bytes_held[kind] && i < BUCKET_COUNT; i++)
        forget_kind(&buckets[i], kind);
}
