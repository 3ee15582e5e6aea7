#include <urcu/urcu-mb.h> /* the flavour that needs neither signals nor membarrier */

#include "agent/threads/table.h"

#include "base/map.h"

#include <stdlib.h>

enum {
    BUCKETS = 1024 /* fixed, since resizing would start a thread */
};

static struct cds_lfht *table;

bool table_create(void)
{
    table = cds_lfht_new_flavor(BUCKETS, BUCKETS, BUCKETS, 0, &urcu_mb_flavor, NULL);
    return table != NULL;
}

void table_destroy(void)
{
    cds_lfht_destroy(table, NULL);
    table = NULL;
}

/* Threads come here rarely and may end without telling us, so none stays registered. */
static void enter(void)
{
    urcu_mb_register_thread();
    urcu_mb_read_lock();
}

static void leave(void)
{
    urcu_mb_read_unlock();
    urcu_mb_unregister_thread();
}

static int has_tid(struct cds_lfht_node *node, const void *tid)
{
    return caa_container_of(node, struct app_thread, node)->tid == *(const uint32_t *)tid;
}

struct app_thread *table_add(uint32_t tid)
{
    struct app_thread *thread = calloc(1, sizeof *thread);
    if (!thread)
        return NULL;
    thread->tid = tid;
    enter();
    bool added =
        cds_lfht_add_unique(table, map_hash(tid), has_tid, &tid, &thread->node) == &thread->node;
    leave();
    if (added)
        return thread;
    free(thread);
    return NULL;
}

struct app_thread *threads_find(uint32_t tid)
{
    /* No read lock: nothing is freed but by the holder of the engine's lock, who is the caller. */
    struct cds_lfht_iter found;
    cds_lfht_lookup(table, map_hash(tid), has_tid, &tid, &found);
    struct app_thread *thread =
        found.node ? caa_container_of(found.node, struct app_thread, node) : NULL;
    return thread && thread->is_listed ? thread : NULL;
}

void table_remove(struct cds_list_head *removed)
{
    if (cds_list_empty(removed))
        return;
    struct app_thread *thread, *next;
    enter();
    cds_list_for_each_entry (thread, removed, link)
        cds_lfht_del(table, &thread->node);
    leave();
    urcu_mb_synchronize_rcu();
    cds_list_for_each_entry_safe (thread, next, removed, link)
        free(thread);
}
