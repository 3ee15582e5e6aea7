/* Who owns an ObjectMonitor, the JVM's record of a contended `synchronized` lock. */
#pragma once

#include "sigsafe/jvm_layout.h"

struct monitor_layout {
    int pid;
    int owner, object, stack_locker;      /* in an ObjectMonitor */
    int owner_id, lock_stack;             /* in a JavaThread */
    int lock_stack_top, lock_stack_items; /* in its LockStack */
};

/* Filled in by the lock source. Offsets that the JVM lacks are ABSENT. */
extern struct monitor_layout monitor_layout;

/* At most one is set. An owner that locked the object before it had a monitor is known only by
 * what it wrote down at the time. */
struct monitor_owner {
    uintptr_t address; /* of the JavaThread, or of a lock record on its stack */
    uint64_t java_id;  /* from JDK 24 */
    uintptr_t object;  /* which is on the owner's stack of locked objects */
};

/* False if it has none. The monitor may have been freed, and the answer is then garbage. */
bool monitor_read_owner(uintptr_t monitor, struct monitor_owner *owner);
/* The JavaThread must not end during the call. */
bool monitor_is_owned_by(const struct monitor_owner *owner, uintptr_t thread);

/* A number that tells monitors apart, and does not give the address away. */
static inline uint32_t monitor_id(uintptr_t monitor)
{
    return (uint32_t)(monitor * UINT64_C(0x9e3779b97f4a7c15) >> 33);
}
