/* ring PRODUCERS RECORD_BYTES: prints the records a second that pass through one ring while
 * another thread drains it. With no producers, one thread fills and drains the ring in turn. */
#include "sigsafe/ring.h"

#include "base/time.h"

#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CAPACITY = 1 << 20,
    MAX_PRODUCERS = 64
};

static _Alignas(64) uint8_t bytes[CAPACITY];
static struct ring ring = {.bytes = bytes, .capacity = CAPACITY};
static uint32_t record_bytes;
static atomic_bool finished;

static void fill(void)
{
    for (void *record; !finished && (record = ring_reserve(&ring, record_bytes));) {
        memset(record, 1, record_bytes);
        ring_commit(record, record_bytes);
    }
}

static void *produce(void *unused)
{
    while (!finished) {
        fill();
        sched_yield();
    }
    return unused;
}

static void count_record(void *count, const void *record)
{
    *(uint64_t *)count += ((const uint8_t *)record)[record_bytes - 1];
}

int main(int argc, char **argv)
{
    int producers = argc == 3 ? atoi(argv[1]) : -1;
    if (producers < 0 || producers > MAX_PRODUCERS || !(record_bytes = atoi(argv[2])))
        errx(2, "usage: ring PRODUCERS RECORD_BYTES");
    pthread_t threads[MAX_PRODUCERS];
    for (int i = 0; i < producers; i++)
        if (pthread_create(&threads[i], NULL, produce, NULL))
            errx(1, "cannot start a thread");

    uint64_t count = 0;
    int64_t start_ns = now_ns(), elapsed_ns;
    while ((elapsed_ns = now_ns() - start_ns) < 200 * MILLISECOND) {
        if (producers)
            sched_yield();
        else
            fill();
        ring_drain(&ring, count_record, &count);
    }
    finished = true;
    for (int i = 0; i < producers; i++)
        pthread_join(threads[i], NULL);
    printf("%.0f\n", (double)count * SECOND / (double)elapsed_ns);
    return 0;
}
