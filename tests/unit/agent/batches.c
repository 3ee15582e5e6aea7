#include "support/unit.h"

#include "agent/api/batches.h"

#include <pthread.h>
#include <string.h>

enum {
    RECORDS = 200000
};

static uint64_t received;
static _Atomic bool has_written_all;

static void receive(uint32_t tid, const uint8_t *records, size_t size)
{
    ck_assert_uint_ne(tid, 0);
    for (size_t at = 0; at < size; at += sizeof received, received++)
        if (memcmp(records + at, &received, sizeof received) != 0)
            ck_abort_msg("record %zu is out of order", (size_t)received);
}

static bool write_number(uint64_t number)
{
    uint8_t *at = batches_reserve(sizeof number);
    if (at)
        batches_publish((uint8_t *)memcpy(at, &number, sizeof number) + sizeof number);
    return at;
}

static void *write_all(void *unused)
{
    for (uint64_t number = 0; number < RECORDS;)
        number += write_number(number);
    has_written_all = true;
    return unused;
}

TEST(records_arrive_in_order_while_they_are_written)
{
    ck_assert_ptr_nonnull(batches_space());
    pthread_t thread;
    pthread_create(&thread, NULL, write_all, NULL);
    while (!has_written_all)
        batches_drain(receive);
    pthread_join(thread, NULL);
    batches_drain(receive);
    ck_assert_uint_eq(received, RECORDS);
}

static void *write_one(void *offset)
{
    *(int32_t *)offset = batches_own(1, false);
    write_number(received);
    return NULL;
}

TEST(a_thread_that_ends_leaves_its_records_and_frees_its_batch)
{
    ck_assert_ptr_nonnull(batches_space());
    for (uint64_t count = 1; count <= 3; count++) {
        pthread_t thread;
        int32_t offset;
        pthread_create(&thread, NULL, write_one, &offset);
        pthread_join(thread, NULL);
        batches_drain(receive);
        ck_assert_int_eq(offset, 0);
        ck_assert_uint_eq(received, count);
    }
}

TEST(a_backlog_is_bounded_and_loses_nothing_that_it_took)
{
    ck_assert_ptr_nonnull(batches_space());
    uint64_t taken = 0;
    while (write_number(taken))
        taken++;
    ck_assert_uint_le(taken * sizeof taken, 8 << 20);
    batches_drain(receive);
    ck_assert_uint_eq(received, taken);
    ck_assert(write_number(taken));
}
