#include "agent/trace/tally.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

enum {
    FEWEST_CELLS = 16,
    MOST_CELLS = 4096
};

/* A thread may take harvest_lock while its table is in use; the writer waits for that table with
 * list_lock held, and never with harvest_lock. */
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct tally tallies = {.previous = &tallies, .next = &tallies};
static pthread_mutex_t harvest_lock = PTHREAD_MUTEX_INITIALIZER;
static struct harvest pending;

static bool add_cell(const struct tally_cell *cell)
{
    size_t node = cell->key >> HISTOGRAM_BUCKET_BITS;
    if (!array_reserve(&pending.by_node, node + 1))
        return false;
    while (pending.by_node.count <= node)
        pending.by_node.items[pending.by_node.count++] = (struct node_sums){0};
    struct node_sums *sums = &pending.by_node.items[node];
    if (!histogram_add(&sums->durations, cell->key % (1U << HISTOGRAM_BUCKET_BITS),
                       cell->sums.count))
        return false;
    sums_add(&sums->sums, cell->sums);
    return true;
}

static void hand_on(struct tally_table *table)
{
    if (!table)
        return;
    pthread_mutex_lock(&harvest_lock);
    for (const struct tally_cell *cell = table->cells; cell <= table->cells + table->mask; cell++)
        if (cell->key && !add_cell(cell))
            pending.lost_calls += cell->sums.count;
    pthread_mutex_unlock(&harvest_lock);
    free(table);
}

void tally_count_lost(void)
{
    pthread_mutex_lock(&harvest_lock);
    pending.lost_calls++;
    pthread_mutex_unlock(&harvest_lock);
}

struct tally_table *tally_replace(struct tally *tally, struct tally_table *full)
{
    if (full && tally->next_size < MOST_CELLS)
        tally->next_size *= 4;
    hand_on(full);
    uint32_t size = tally->next_size;
    struct tally_table *table = calloc(1, sizeof *table + size * sizeof *table->cells);
    if (!table) {
        tally_count_lost();
        return NULL;
    }
    table->mask = size - 1;
    table->room = size / 2;
    return table;
}

void tally_open(struct tally *tally)
{
    tally->next_size = FEWEST_CELLS;
    pthread_mutex_lock(&list_lock);
    tally->previous = &tallies;
    tally->next = tallies.next;
    tally->next->previous = tallies.next = tally;
    pthread_mutex_unlock(&list_lock);
}

void tally_close(struct tally *tally)
{
    pthread_mutex_lock(&list_lock);
    tally->previous->next = tally->next;
    tally->next->previous = tally->previous;
    hand_on(tally->table);
    pthread_mutex_unlock(&list_lock);
}

static struct tally_table *take_table(struct tally *tally)
{
    for (;;) {
        struct tally_table *table = tally->table;
        if (table == TALLY_IN_USE)
            sched_yield();
        else if (!table || atomic_compare_exchange_weak(&tally->table, &table, NULL))
            return table;
    }
}

struct harvest tally_harvest(void)
{
    pthread_mutex_lock(&list_lock);
    for (struct tally *tally = tallies.next; tally != &tallies; tally = tally->next)
        hand_on(take_table(tally));
    pthread_mutex_unlock(&list_lock);

    pthread_mutex_lock(&harvest_lock);
    struct harvest harvest = pending;
    pending = (struct harvest){0};
    pthread_mutex_unlock(&harvest_lock);
    return harvest;
}

void harvest_free(struct harvest *harvest)
{
    for (size_t i = 0; i < harvest->by_node.count; i++)
        histogram_free(&harvest->by_node.items[i].durations);
    array_free(&harvest->by_node);
}
