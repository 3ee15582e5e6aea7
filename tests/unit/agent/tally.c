#include "agent/trace/tally.h"
#include "base/random.h"
#include "support/unit.h"

#include <pthread.h>

enum {
    THREADS = 4,
    CALLS = 100000,
    NODES = 500
};

static _Atomic uint64_t added_ns;
static _Atomic int running = THREADS;

static void *count(void *seed)
{
    struct tally tally = {.table = NULL};
    tally_open(&tally);
    for (uint32_t i = 0; i < CALLS; i++) {
        uint64_t duration_ns = random_below(seed, 100000);
        tally_add(&tally, 1 + i % NODES, duration_ns, 1);
        added_ns += duration_ns;
    }
    tally_close(&tally);
    running--;
    return NULL;
}

TEST(no_call_is_lost_or_doubled_while_tables_fill_and_are_taken)
{
    pthread_t threads[THREADS];
    uint64_t seeds[THREADS] = {1, 2, 3, 4};
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, count, &seeds[i]), 0);
    struct sums all = {0};
    uint64_t in_histograms = 0;
    for (bool is_last = false; !is_last;) {
        is_last = !running;
        struct harvest harvest = tally_harvest();
        for (size_t i = 0; i < harvest.by_node.count; i++) {
            sums_add(&all, harvest.by_node.items[i].sums);
            in_histograms += histogram_count_up_to(&harvest.by_node.items[i].durations, UINT64_MAX);
        }
        harvest_free(&harvest);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    ck_assert_uint_eq(all.count, THREADS * CALLS);
    ck_assert_uint_eq(all.self_ns, THREADS * CALLS);
    ck_assert_uint_eq(in_histograms, THREADS * CALLS);
    ck_assert_uint_eq(all.total_ns, added_ns);
}
