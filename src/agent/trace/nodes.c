#include "agent/trace/nodes.h"

#include "base/pages.h"
#include "schema/event_types.h"

#include <pthread.h>

enum {
    MAX_TREE_NODES = 32768,
    MAX_EXCEPTIONS = 4096
};

#define SLOT_BYTES (NODE_SLOTS * sizeof *node_slots)
#define MAPPED_BYTES (SLOT_BYTES + MAX_NODES * sizeof *nodes)

_Atomic uint64_t *node_slots;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct tree_node *nodes;
static _Atomic uint32_t node_count;
static struct intern exceptions;

bool nodes_init(void)
{
    if (nodes)
        return true;
    uint8_t *memory = pages_reserve(MAPPED_BYTES);
    if (!memory)
        return false;
    node_slots = (void *)memory;
    nodes = (void *)(memory + SLOT_BYTES);
    nodes_clear();
    return true;
}

void nodes_clear(void)
{
    pthread_mutex_lock(&lock);
    pages_release((void *)node_slots, MAPPED_BYTES);
    nodes[NODE_TRUNCATED].depth = CALLS_MAX_DEPTH;
    node_count = NODE_TRUNCATED + 1;
    pthread_mutex_unlock(&lock);
}

uint32_t node_add(uint32_t parent, uint32_t label)
{
    uint32_t id = node_find(parent, label);
    if (id)
        return id;
    pthread_mutex_lock(&lock);
    id = node_find(parent, label);
    if (!id && node_count < MAX_NODES && parent < node_count) {
        id = node_count;
        uint32_t depth = nodes[parent].depth;
        nodes[id] = (struct tree_node){parent, label, depth + (depth < CALLS_MAX_DEPTH)};
        node_count = id + 1;
        uint64_t key = node_key(parent, label);
        size_t at = map_hash(key);
        while (node_slots[at % NODE_SLOTS])
            at++;
        atomic_store_explicit(&node_slots[at % NODE_SLOTS], key << NODE_BITS | id,
                              memory_order_release);
    }
    pthread_mutex_unlock(&lock);
    return id;
}

uint32_t node_add_within_limits(uint32_t parent, uint32_t site)
{
    if (parent != NODE_TOP &&
        (nodes[parent].depth >= CALLS_MAX_DEPTH || node_count >= MAX_TREE_NODES))
        return 0;
    return node_add(parent, site);
}

bool node_get(uint32_t id, struct tree_node *node)
{
    if (id == NODE_TOP || id >= node_count)
        return false;
    *node = nodes[id];
    return true;
}

uint32_t thrown_label(const char *signature)
{
    struct buffer name = {0};
    if (signature)
        put_class_title(&name, (struct utf8){signature + 1, strlen(signature) - 2});
    pthread_mutex_lock(&lock);
    bool has_room = name.size && intern_count(&exceptions) < MAX_EXCEPTIONS;
    uint32_t id = has_room ? intern_add(&exceptions, name.bytes, name.size) : 0;
    pthread_mutex_unlock(&lock);
    buffer_free(&name);
    return LABEL_THROWN + id;
}

const char *thrown_name(uint32_t label)
{
    pthread_mutex_lock(&lock);
    const char *name =
        label == LABEL_THROWN ? "[unknown]" : intern_get(&exceptions, label - LABEL_THROWN);
    pthread_mutex_unlock(&lock);
    return name;
}
