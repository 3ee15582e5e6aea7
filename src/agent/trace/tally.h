/* Counts of finished calls. Each thread adds to a small table of its own, which the writer takes
 * away whole, so threads share no cache line and idle ones hold no memory. */
#pragma once

#include "base/map.h"
#include "schema/histogram.h"

#include <stdatomic.h>

struct sums {
    uint64_t count, total_ns, self_ns, max_ns;
};

struct tally_cell {
    uint32_t key; /* a node and a histogram bucket; 0 when free */
    struct sums sums;
};

struct tally_table {
    uint32_t mask, room;
    struct tally_cell cells[];
};

#define TALLY_IN_USE ((struct tally_table *)1)

struct tally {
    /* Its thread swaps in TALLY_IN_USE while it adds; the writer swaps anything else for NULL. */
    struct tally_table *_Atomic table;
    uint32_t next_size;
    struct tally *previous, *next;
};

struct node_sums {
    struct sums sums;
    struct histogram durations;
};

struct harvest {
    ARRAY(struct node_sums) by_node;
    uint64_t lost_calls;
};

/* For a zeroed tally, on its thread. */
void tally_open(struct tally *tally);
void tally_close(struct tally *tally);
void tally_count_lost(void);

/* Takes everything counted since the last call. */
struct harvest tally_harvest(void);
void harvest_free(struct harvest *harvest);

/* Hands on a full table, and gives an empty one or NULL. */
struct tally_table *tally_replace(struct tally *tally, struct tally_table *full);

static inline void sums_add(struct sums *sums, struct sums more)
{
    sums->count += more.count;
    sums->total_ns += more.total_ns;
    sums->self_ns += more.self_ns;
    if (sums->max_ns < more.max_ns)
        sums->max_ns = more.max_ns;
}

static inline void tally_add(struct tally *tally, uint32_t node, uint64_t total_ns,
                             uint64_t self_ns)
{
    struct tally_table *table = atomic_exchange(&tally->table, TALLY_IN_USE);
    if (!table || !table->room)
        table = tally_replace(tally, table);
    if (table) {
        uint32_t key = node << HISTOGRAM_BUCKET_BITS | histogram_bucket(total_ns);
        size_t at = map_hash(key) & table->mask;
        while (table->cells[at].key != key && table->cells[at].key)
            at = (at + 1) & table->mask;
        table->room -= !table->cells[at].key;
        table->cells[at].key = key;
        sums_add(&table->cells[at].sums, (struct sums){1, total_ns, self_ns, total_ns});
    }
    atomic_store_explicit(&tally->table, table, memory_order_release);
}
