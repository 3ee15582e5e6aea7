/* The label calls of sampler/sampler.h. A thread keeps its slot until it ends. */
#include "agent/api/batches.h"
#include "agent/api/labels.h"
#include "sigsafe/capture.h"

#include <pthread.h>
#include <sampler/sampler.h>
#include <string.h>

static _Thread_local struct label_slot *own_slot __attribute__((tls_model("initial-exec")));
static pthread_key_t ending;
static bool hears_of_ends;

static void release(void *argument)
{
    struct label_slot *slot = argument;
    own_slot = NULL;
    slot->used = 0;
    slot->is_taken = false;
}

static void make_key(void)
{
    hears_of_ends = pthread_key_create(&ending, release) == 0;
}

static struct label_slot *claim(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    if (!hears_of_ends)
        return NULL;
    uint64_t owner = capture_own_tid() | LABEL_NATIVE_OWNER;
    struct label_slot *slot = label_buckets[owner % LABEL_BUCKETS];
    while (slot && atomic_exchange(&slot->is_taken, true))
        slot = slot->next;
    if (!slot && !(slot = labels_add_slot(owner)))
        return NULL;
    slot->owner = owner;
    batches_decline(); /* Java cannot see these labels to copy them */
    pthread_setspecific(ending, slot);
    return own_slot = slot;
}

static uint32_t put_text(struct label_slot *slot, uint32_t at, const char *text, size_t size)
{
    memcpy(slot->text + at, text, size);
    slot->text[at + size] = '\0';
    return at + (uint32_t)size + 1;
}

uint32_t sampler_label(const char *key, const char *value)
{
    struct label_slot *slot = own_slot ? own_slot : claim();
    uint32_t used = slot ? atomic_load_explicit(&slot->used, memory_order_relaxed) : 0;
    if (!slot || !key || !value)
        return used;
    size_t key_size = strnlen(key, LABEL_VALUE_BYTES);
    size_t value_size = strnlen(value, LABEL_VALUE_BYTES);
    if (used + key_size + value_size + 2 > LABEL_TEXT_BYTES) {
        labels_note_overflow();
        return used;
    }
    uint32_t end = put_text(slot, put_text(slot, used, key, key_size), value, value_size);
    atomic_store_explicit(&slot->used, end, memory_order_release);
    return used;
}

void sampler_unlabel(uint32_t scope)
{
    if (own_slot && scope < atomic_load_explicit(&own_slot->used, memory_order_relaxed))
        atomic_store_explicit(&own_slot->used, scope, memory_order_release);
}
