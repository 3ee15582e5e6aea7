/* Waking a thread without a lock or a descriptor. */
#pragma once

#include "base/time.h"

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

static inline void futex_wake(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

/* Sleeps while the word holds `value`, until `deadline_ns` on the monotonic clock at the latest. */
static inline void futex_wait_until(_Atomic uint32_t *word, uint32_t value, int64_t deadline_ns)
{
    struct timespec deadline = timespec_of(deadline_ns);
    while (atomic_load(word) == value && now_ns() < deadline_ns)
        syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, value, &deadline, NULL,
                FUTEX_BITSET_MATCH_ANY);
}
