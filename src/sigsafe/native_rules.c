#include "sigsafe/native_rules.h"

enum {
    LINE_BYTES = 64,
    TYPICAL_PAGE_BYTES = 7 * LINE_BYTES
};

struct native_rules native_rules;
struct rule_page rule_page_asked;
_Atomic uint64_t rule_cache[1 << RULE_CACHE_BITS];

struct native_code *code_map_find(const struct code_map *map, uintptr_t address)
{
    size_t low = 0;
    size_t high = map->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (map->ranges[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == map->count || address < map->ranges[low].code->start)
        return NULL;
    return map->ranges[low].code;
}

bool native_is_code(uintptr_t address)
{
    const struct code_map *map = code_map_enter();
    bool found = map && code_map_find(map, address);
    code_map_leave();
    return found;
}

static uint32_t search_page(const struct rule_page *page, size_t offset)
{
    /* The page is nearly always cold: fetch all of a typical one at once. */
    for (size_t ahead = LINE_BYTES; ahead < TYPICAL_PAGE_BYTES; ahead += LINE_BYTES)
        __builtin_prefetch((const char *)page + ahead);
    const uint32_t *rules =
        (const uint32_t *)((const char *)page + rule_page_rules_offset(page->count));
    size_t row = offset * page->count / RULE_PAGE_BYTES;
    while (page->starts[row] > offset)
        row--;
    while (row + 1 < page->count && page->starts[row + 1] <= offset)
        row++;
    return rules[row];
}

static _Atomic(struct rule_page *) *slot_of(const struct native_code *code, uintptr_t address)
{
    return &code->pages[(address - code->start) / RULE_PAGE_BYTES];
}

static uint32_t search_slot(struct native_code *code, _Atomic(struct rule_page *) *slot,
                            uintptr_t address)
{
    struct rule_page *page = atomic_load(slot);
    if (page && page != &rule_page_asked)
        return search_page(page, address % RULE_PAGE_BYTES);
    if (!page && atomic_compare_exchange_strong(slot, &page, &rule_page_asked)) {
        atomic_store(&code->asked, true);
        if (!code->keeps_frame_pointers)
            sem_post(&native_rules.work);
    }
    return RULE_PENDING | (code->keeps_frame_pointers ? RULE_NONE : RULE_STOP);
}

/* It may be in a library that has just been loaded. */
static uint32_t report_stray(uintptr_t address)
{
    uintptr_t none = 0;
    if (atomic_load(&native_rules.stray_pc) ||
        !atomic_compare_exchange_strong(&native_rules.stray_pc, &none, address))
        return RULE_NONE;
    sem_post(&native_rules.work);
    return RULE_PENDING | RULE_NONE;
}

static uint32_t remember_if(bool remember, uintptr_t address, uint32_t rule)
{
    if (remember && rule_kind(rule) != RULE_NONE && rule_kind(rule) != RULE_STOP)
        atomic_store_explicit(rule_cache_slot(address),
                              address >> RULE_CACHE_BITS << RULE_BITS | rule, memory_order_relaxed);
    return rule;
}

uint32_t native_rule_search(uintptr_t address, bool remember)
{
    struct native_code *code = atomic_load(&native_rules.lasting);
    const struct native_code *copy = &native_rules.lasting_copy;
    if (code && copy->start <= address && address < copy->end)
        return remember_if(remember, address, search_slot(code, slot_of(copy, address), address));

    const struct code_map *map = code_map_enter();
    code = map ? code_map_find(map, address) : NULL;
    uint32_t rule = code ? search_slot(code, slot_of(code, address), address) : RULE_NONE;
    if (map && !code)
        rule = report_stray(address);
    /* Before leaving, so that clearing the cache once readers are gone leaves nothing stale. */
    remember_if(remember, address, rule);
    code_map_leave();
    return rule;
}
