/* The unwind rules of the process's libraries, as walks see them.
 * agent/native/ is the only writer. Any number of handlers search at once, and never wait: a walk
 * that needs a page without rules marks it as asked for, and a background thread builds it. */
#pragma once

#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A rule says where a frame's CFA is: the stack pointer of its caller. */
enum rule_kind {
    RULE_NONE,      /* the code has no unwind data */
    RULE_SP,        /* sp + offset */
    RULE_FP,        /* fp + offset */
    RULE_SAVED_SP,  /* one word above the address that is stored at sp + offset */
    RULE_REALIGNED, /* stored at fp - offset; fp points at the caller's fp */
    RULE_SIGNAL,    /* sp points at a ucontext_t */
    RULE_ROOT,      /* there is no caller */
    RULE_STOP       /* its unwind data needs other registers */
};

enum {
    RULE_KIND_BITS = 3,
    RULE_FP_SLOT_BITS = 8,
    RULE_OFFSET_BITS = 18,
    RULE_BITS = RULE_KIND_BITS + RULE_FP_SLOT_BITS + RULE_OFFSET_BITS,
    /* Added to RULE_NONE or RULE_STOP where a better rule has been asked for. */
    RULE_PENDING = 1 << RULE_KIND_BITS,
    RULE_PAGE_BYTES = 4096,
    RULE_CACHE_BITS = 12
};

/* The caller's fp is saved `fp_slot` words below the CFA; 0 means that it is still in place. */
static inline uint32_t rule_of(enum rule_kind kind, uint32_t offset_words, uint32_t fp_slot)
{
    return (offset_words << RULE_FP_SLOT_BITS | fp_slot) << RULE_KIND_BITS | kind;
}

static inline enum rule_kind rule_kind(uint32_t rule)
{
    return (enum rule_kind)(rule & ((1U << RULE_KIND_BITS) - 1));
}

static inline uintptr_t rule_fp_slot_bytes(uint32_t rule)
{
    return (rule >> RULE_KIND_BITS & ((1U << RULE_FP_SLOT_BITS) - 1)) * sizeof(uintptr_t);
}

static inline uintptr_t rule_offset_bytes(uint32_t rule)
{
    return (rule >> (RULE_KIND_BITS + RULE_FP_SLOT_BITS)) * sizeof(uintptr_t);
}

/* The rules for one page of code. `starts` ascend from 0, and as many rules follow them. */
struct rule_page {
    uint16_t count;
    uint16_t starts[];
};

static inline size_t rule_page_rules_offset(size_t count)
{
    return (count + 2) / 2 * sizeof(uint32_t);
}

struct native_code {
    uintptr_t start, end;               /* `start` is a multiple of RULE_PAGE_BYTES */
    _Atomic(struct rule_page *) *pages; /* NULL, &rule_page_asked or the finished page */
    bool keeps_frame_pointers;          /* so walks get by until its rules are built */
    atomic_bool asked;                  /* set after one of the pages was marked */
};

struct code_map {
    size_t count;
    struct code_range {
        uintptr_t end; /* ascending */
        struct native_code *code;
    } ranges[];
};

struct native_rules {
    /* Most lookups are in libjvm, whose rules stay until the agent stops. Finding them here saves
     * a chain of cache misses, and counting the reader, which would keep those from overlapping. */
    _Alignas(64) _Atomic(struct native_code *) lasting;
    struct native_code lasting_copy; /* of the bounds and pages; valid while `lasting` is set */

    _Atomic(struct code_map *) map;
    _Alignas(64) atomic_uint readers;
    atomic_uintptr_t stray_pc; /* met outside every library; no other is reported until it is 0 */
    sem_t work;                /* posted when a walk cannot do without what it asked for */
};

extern struct native_rules native_rules;
extern struct rule_page rule_page_asked;
/* Direct-mapped: the high bits of an address above its rule. */
extern _Atomic uint64_t rule_cache[1 << RULE_CACHE_BITS];

/* A map, and all that it leads to, is freed only once it has been replaced and `readers` has been
 * seen at 0 afterwards. Both sides rely on sequential consistency. May return NULL. */
static inline const struct code_map *code_map_enter(void)
{
    atomic_fetch_add(&native_rules.readers, 1);
    return atomic_load(&native_rules.map);
}

static inline void code_map_leave(void)
{
    atomic_fetch_sub(&native_rules.readers, 1);
}

struct native_code *code_map_find(const struct code_map *map, uintptr_t address);
bool native_is_code(uintptr_t address);
/* Searches the tables, and asks for what is missing. With `remember`, fills the cache. */
uint32_t native_rule_search(uintptr_t address, bool remember);

static inline _Atomic uint64_t *rule_cache_slot(uintptr_t address)
{
    return &rule_cache[(address ^ address >> RULE_CACHE_BITS) % (1 << RULE_CACHE_BITS)];
}

/* The rule for a call site. These recur from sample to sample, unlike interrupted instructions. */
static inline uint32_t native_call_rule(uintptr_t address)
{
    uint64_t entry = atomic_load_explicit(rule_cache_slot(address), memory_order_relaxed);
    if (entry >> RULE_BITS == address >> RULE_CACHE_BITS)
        return entry & ((1U << RULE_BITS) - 1);
    return native_rule_search(address, true);
}
