#include "support/unit.h"

#include "base/random.h"
#include "sigsafe/ring.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    CAPACITY = 4096,
    PRODUCERS = 4,
    RECORDS_EACH = 10000
};

struct message {
    uint32_t producer, sequence, size;
    uint8_t filler[];
};

struct tally {
    uint32_t next[PRODUCERS], received, faults;
};

static _Alignas(8) uint8_t bytes[CAPACITY];
static struct ring ring = {.bytes = bytes, .capacity = CAPACITY};

static struct message *reserve(uint32_t producer, uint32_t sequence, uint32_t filler)
{
    struct message *message = ring_reserve(&ring, sizeof *message + filler);
    if (message) {
        *message = (struct message){producer, sequence, filler};
        memset(message->filler, (uint8_t)(sequence | 1), filler);
    }
    return message;
}

static bool commit(struct message *message)
{
    if (message)
        ring_commit(message, sizeof *message + message->size);
    return message != NULL;
}

static void receive(void *context, const void *record)
{
    struct tally *tally = context;
    const struct message *message = record;
    tally->faults += message->sequence != tally->next[message->producer]++;
    for (uint32_t i = 0; i < message->size; i++)
        tally->faults += message->filler[i] != (uint8_t)(message->sequence | 1);
    tally->received++;
}

TEST(a_full_ring_refuses_and_keeps_what_it_has)
{
    uint32_t sent = 0;
    while (commit(reserve(0, sent, 108)))
        sent++;
    ck_assert_uint_eq(sent, CAPACITY / 128);
    struct tally tally = {0};
    ring_drain(&ring, receive, &tally);
    ck_assert_uint_eq(tally.received, sent);
    ck_assert_uint_eq(tally.faults, 0);
}

TEST(a_record_larger_than_half_the_ring_is_refused)
{
    ck_assert_ptr_null(ring_reserve(&ring, CAPACITY / 2 + 1));
    ck_assert_ptr_null(ring_reserve(&ring, UINT32_MAX));
}

TEST(an_uncommitted_record_holds_back_the_later_ones)
{
    struct message *slow = reserve(0, 0, 5);
    commit(reserve(0, 1, 5));
    struct tally tally = {0};
    ring_drain(&ring, receive, &tally);
    ck_assert_uint_eq(tally.received, 0);
    commit(slow);
    ring_drain(&ring, receive, &tally);
    ck_assert_uint_eq(tally.received, 2);
    ck_assert_uint_eq(tally.faults, 0);
}

TEST(an_emptied_ring_starts_again_at_its_first_bytes)
{
    struct message *first = reserve(0, 0, 40);
    commit(first);
    ring_drain(&ring, receive, &(struct tally){0});
    ck_assert_ptr_eq(reserve(0, 1, 40), first);
}

/* One record is always left open, so the ring is never empty and has to wrap. */
TEST_LOOP(records_of_any_size_survive_wrapping, 8)
{
    uint64_t seed = (uint64_t)_i;
    struct tally tally = {0};
    uint32_t sent = 1;
    struct message *open = reserve(0, 0, 1);
    for (int step = 0; step < 5000; step++) {
        struct message *next = reserve(0, sent, (uint32_t)random_below(&seed, 700));
        if (next) {
            commit(open);
            open = next;
            sent++;
        }
        if (!next || random_below(&seed, 4) == 0)
            ring_drain(&ring, receive, &tally);
    }
    commit(open);
    ring_drain(&ring, receive, &tally);
    ck_assert_uint_gt(sent, 4000);
    ck_assert_uint_eq(tally.received, sent);
    ck_assert_uint_eq(tally.faults, 0);
    ck_assert_mem_eq(bytes, (uint8_t[CAPACITY]){0}, CAPACITY);
}

static void *produce(void *argument)
{
    uint32_t producer = (uint32_t)(uintptr_t)argument;
    uint64_t seed = producer;
    for (uint32_t sent = 0; sent < RECORDS_EACH;) {
        struct message *message = reserve(producer, sent, (uint32_t)random_below(&seed, 100));
        if (!message || random_below(&seed, 512) == 0)
            sched_yield(); /* also between reserving and committing, to widen that window */
        sent += commit(message);
    }
    return NULL;
}

TEST(each_producers_records_arrive_once_whole_and_in_order)
{
    pthread_t producers[PRODUCERS];
    for (uintptr_t i = 0; i < PRODUCERS; i++)
        ck_assert_int_eq(pthread_create(&producers[i], NULL, produce, (void *)i), 0);
    struct tally tally = {0};
    for (; tally.received < PRODUCERS * RECORDS_EACH; sched_yield())
        ring_drain(&ring, receive, &tally);
    for (int i = 0; i < PRODUCERS; i++)
        pthread_join(producers[i], NULL);
    ck_assert_uint_eq(tally.faults, 0);
    ck_assert_uint_eq(ring_used(&ring), 0);
}
