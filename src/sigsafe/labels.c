#include "sigsafe/labels.h"

#include <string.h>

_Atomic(struct label_slot *) label_buckets[LABEL_BUCKETS];

static _Thread_local uint64_t own_java_id __attribute__((tls_model("initial-exec")));

void labels_bind(uint64_t java_id)
{
    own_java_id = java_id;
}

uint64_t labels_own_java_id(void)
{
    return own_java_id;
}

static uint32_t copy_owned(uint64_t owner, char *text)
{
    for (struct label_slot *slot = label_buckets[owner % LABEL_BUCKETS]; slot; slot = slot->next) {
        uint32_t used = slot->owner == owner ? slot->used : 0;
        if (!used || used > LABEL_TEXT_BYTES)
            continue;
        memcpy(text, slot->text, used);
        return slot->owner == owner ? used : 0;
    }
    return 0;
}

uint32_t labels_copy(uint64_t java_id, uint32_t tid, char text[LABELS_COPY_BYTES])
{
    uint32_t size = java_id ? copy_owned(java_id, text) : 0;
    return size + (tid ? copy_owned(tid | LABEL_NATIVE_OWNER, text + size) : 0);
}
