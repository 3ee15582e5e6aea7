#include "agent/api/labels.h"

#include "agent/writer/deliver.h"
#include "agent/writer/header.h"
#include "base/mutf8.h"

#include <string.h>

enum {
    MAX_SLOTS = 1 << 20,
    MAX_LABELS = LABELS_COPY_BYTES / 2,
    KNOWN_SETS = 64
};

/* A text that was resolved lately. */
struct known_set {
    uint32_t id, generation, size;
    char text[LABELS_COPY_BYTES];
};

static _Atomic uint32_t slot_count;
static _Atomic bool has_overflowed;
static struct known_set known_sets[KNOWN_SETS];

void labels_note_overflow(void)
{
    if (!has_overflowed)
        has_overflowed = true;
}

struct label_slot *labels_add_slot(uint64_t owner)
{
    struct label_slot *slot = slot_count < MAX_SLOTS ? calloc(1, sizeof *slot) : NULL;
    if (!slot) {
        labels_note_overflow();
        return NULL;
    }
    slot_count++;
    /* A slot that Java will own is never free for C. */
    slot->is_taken = true;
    _Atomic(struct label_slot *) *bucket = &label_buckets[owner % LABEL_BUCKETS];
    slot->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &slot->next, slot))
        continue;
    capture_state.has_labels = true;
    return slot;
}

/* NULL when the text has ended, or memory has run out. */
static const char *take_text(const char **at, const char *end)
{
    const char *text_end = memchr(*at, 0, (size_t)(end - *at));
    if (!text_end)
        return NULL;
    struct buffer valid = {0};
    mutf8_append(&valid, *at, (size_t)(text_end - *at));
    const char *string = buffer_string(&valid);
    const char *kept = valid.failed ? NULL : catalog_text(engine_catalog(), string, valid.size);
    buffer_free(&valid);
    *at = text_end + 1;
    return kept;
}

/* Keeps them in the order of their keys, so that the order of nesting makes no second set. */
static size_t insert(struct label *labels, size_t count, struct label label)
{
    size_t at = 0;
    while (at < count && strcmp(labels[at].key, label.key) < 0)
        at++;
    if (at == count || labels[at].key != label.key)
        memmove(labels + at + 1, labels + at, (count++ - at) * sizeof *labels);
    labels[at] = label;
    return count;
}

static uint32_t resolve(const char *at, const char *end)
{
    static struct label labels[MAX_LABELS];
    size_t count = 0;
    for (struct label label;
         (label.key = take_text(&at, end)) && (label.value = take_text(&at, end));)
        count = insert(labels, count, label);
    return count ? catalog_add_labels(engine_catalog(), labels, count) : 0;
}

uint32_t labels_in_catalog(const char *text, uint32_t size)
{
    if (!size)
        return 0;
    uint32_t hash = 0;
    for (uint32_t i = 0; i < size; i++)
        hash = 31 * hash + (uint8_t)text[i];
    struct known_set *known = &known_sets[hash % KNOWN_SETS];
    if (known->generation != deliver_catalog_generation() || known->size != size ||
        memcmp(known->text, text, size) != 0) {
        known->id = resolve(text, text + size);
        known->generation = deliver_catalog_generation();
        known->size = size;
        memcpy(known->text, text, size);
    }
    return known->id;
}

static int64_t poll(int64_t time_ns, enum poll_kind kind)
{
    (void)time_ns, (void)kind;
    if (atomic_exchange(&has_overflowed, false))
        header_notice("Some labels were left out: a thread has room for 16 labels in %d bytes, and "
                      "%d threads can have labels at once.",
                      LABEL_TEXT_BYTES, MAX_SLOTS);
    return POLL_NO_HURRY;
}

const struct source labels_source = {.poll = poll};
