#include "agent/api/batches.h"

#include "base/pages.h"
#include "sigsafe/capture.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORTH_WAKING = 32, /* full batches */
    MAX_FULL = 1024
};

struct batch {
    _Atomic uint32_t end;     /* an offset in the space; set after the records that it covers */
    _Atomic uint64_t java_id; /* of the platform thread that may write, or 0 */
    _Alignas(64) uint8_t records[BATCH_BYTES - 64];
};

enum state {
    FREE,
    TAKEN,
    FULL
};

/* Kept apart from the batch, where its owner's writing would take the cache line away. */
struct lease {
    _Atomic uint64_t serial; /* 0 until the batch is ready */
    uint32_t tid, read;
};

static struct batch *batches;
static _Atomic uint8_t states[BATCH_COUNT];
static struct lease leases[BATCH_COUNT];
static _Atomic uint32_t ever_taken, full_count;
static _Atomic uint64_t last_serial;

static _Thread_local struct batch *own __attribute__((tls_model("initial-exec")));
static _Thread_local bool has_declined __attribute__((tls_model("initial-exec")));
static pthread_key_t ending;

static uint32_t offset_of(const void *place)
{
    return (uint32_t)((const uint8_t *)place - (const uint8_t *)batches);
}

static void give_up(void *batch)
{
    own->java_id = 0;
    own = NULL;
    uint32_t full = ++full_count;
    states[(struct batch *)batch - batches] = FULL;
    if (full >= WORTH_WAKING)
        capture_call_writer();
}

static void prepare(void)
{
    if (pthread_key_create(&ending, give_up) == 0)
        batches = pages_reserve(BATCH_SPACE_BYTES);
}

void *batches_space(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    return batches;
}

/* The lowest that is free, so that few are ever touched. */
static struct batch *take(void)
{
    for (uint32_t i = 0; i < BATCH_COUNT && full_count < MAX_FULL; i++) {
        uint8_t state = FREE;
        if (states[i] != FREE || !atomic_compare_exchange_strong(&states[i], &state, TAKEN))
            continue;
        for (uint32_t most = ever_taken; most <= i;)
            atomic_compare_exchange_strong(&ever_taken, &most, i + 1);
        struct batch *batch = &batches[i];
        /* Its cache lines are with the writer. Taking them all at once spares each event a miss. */
        memset(batch->records, 0, sizeof batch->records);
        batch->end = leases[i].read = offset_of(batch->records);
        leases[i].tid = capture_own_tid();
        leases[i].serial = ++last_serial;
        return batch;
    }
    return NULL;
}

static bool ensure_own(bool is_full)
{
    if (has_declined || !batches)
        return false;
    if (own && is_full)
        give_up(own);
    if (!own)
        pthread_setspecific(ending, own = take());
    return own;
}

int32_t batches_own(uint64_t java_id, bool is_full)
{
    if (!ensure_own(is_full))
        return -1;
    own->java_id = java_id;
    return (int32_t)offset_of(own);
}

uint8_t *batches_reserve(size_t size)
{
    if (size > BATCH_BYTES / 2 || !ensure_own(own && own->end + size > offset_of(own + 1)))
        return NULL;
    return (uint8_t *)batches + own->end;
}

void batches_publish(const uint8_t *end)
{
    atomic_store_explicit(&own->end, offset_of(end), memory_order_release);
}

void batches_decline(void)
{
    has_declined = true;
    if (own)
        own->java_id = 0;
}

static int by_serial(const void *one, const void *other)
{
    return leases[*(const uint32_t *)one].serial < leases[*(const uint32_t *)other].serial ? -1 : 1;
}

static void drain(uint32_t index, void (*visit)(uint32_t, const uint8_t *, size_t))
{
    struct lease *lease = &leases[index];
    /* The state first: once it is full, the end moves no more. */
    bool is_full = states[index] == FULL;
    uint32_t end = batches[index].end;
    if (end > lease->read && end <= offset_of(&batches[index + 1])) {
        visit(lease->tid, (const uint8_t *)batches + lease->read, end - lease->read);
        lease->read = end;
    }
    if (is_full) {
        lease->serial = 0;
        states[index] = FREE;
        full_count--;
    }
}

void batches_drain(void (*visit)(uint32_t tid, const uint8_t *records, size_t size))
{
    static uint32_t due[BATCH_COUNT];
    /* A batch that is taken from now on may follow records that this round comes too early for. */
    uint64_t newest = last_serial;
    size_t count = 0;
    for (uint32_t i = 0, end = ever_taken; i < end; i++) {
        uint64_t serial = leases[i].serial;
        if (serial && serial <= newest && (states[i] == FULL || batches[i].end != leases[i].read))
            due[count++] = i;
    }
    qsort(due, count, sizeof *due, by_serial);
    for (size_t i = 0; i < count; i++)
        drain(due[i], visit);
}
