/* Samples name methods by address, and a collection may unload their class and hand the address
 * to another. A class that runs after a collection has begun survives it, so the count of
 * collections in each sample says which names may have gone stale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void unloading_start(void);
void unloading_stop(void);
/* From GarbageCollectionStart, which the two above switch on and off. */
void unloading_on_collection(void);

/* The writer calls these around each drain, with the engine's lock. */
void unloading_before_drain(int64_t now_ns);
void unloading_after_drain(void);
/* Notes unloading up to this moment. Call it after taking samples and before naming them. */
void unloading_check(void);
/* True when a collection is waiting for this drain, so that any call into the JVM would block. */
bool unloading_is_urgent(void);

extern uint32_t unloading_last_gc_count; /* no class has been unloaded by a later collection */

/* Whether a name that was right for a sample with one count may be wrong for a sample with another.
 */
static inline bool unloading_outdates(uint32_t named_at, uint32_t gc_count)
{
    return named_at < unloading_last_gc_count && gc_count > named_at;
}
