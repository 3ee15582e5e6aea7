#include "sigsafe/native_rules.h"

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
    const uint32_t *rules =
        (const uint32_t *)((const char *)page + rule_page_rules_offset(page->count));
    /* The page is nearly always cold, and rows are spread evenly: fetch both halves at once. */
    size_t row = offset * page->count / RULE_PAGE_BYTES;
    __builtin_prefetch(&rules[row]);
    while (page->starts[row] > offset)
        row--;
    while (row + 1 < page->count && page->starts[row + 1] <= offset)
        row++;
    return rules[row];
}

static uint32_t search_code(struct native_code *code, uintptr_t address)
{
    _Atomic(struct rule_page *) *slot = &code->pages[(address - code->start) / RULE_PAGE_BYTES];
    struct rule_page *page = atomic_load(slot);
    if (page && page != &rule_page_asked)
        return search_page(page, address % RULE_PAGE_BYTES);
    if (!page && atomic_compare_exchange_strong(slot, &page, &rule_page_asked)) {
        atomic_store(&code->asked, true);
        if (!code->keeps_frame_pointers)
            sem_post(&native_rules.work);
    }
    return code->keeps_frame_pointers ? RULE_NONE : RULE_STOP;
}

static void report_stray(uintptr_t address)
{
    uintptr_t none = 0;
    if (!atomic_load(&native_rules.stray_pc) &&
        atomic_compare_exchange_strong(&native_rules.stray_pc, &none, address))
        sem_post(&native_rules.work);
}

uint32_t native_rule_search(uintptr_t address, bool remember)
{
    const struct code_map *map = code_map_enter();
    struct native_code *code = map ? code_map_find(map, address) : NULL;
    uint32_t rule = code ? search_code(code, address) : RULE_NONE;
    if (map && !code)
        report_stray(address);
    /* Stored before leaving, so that clearing the cache once readers are gone leaves nothing. */
    if (remember && rule != RULE_NONE && rule != RULE_STOP)
        atomic_store_explicit(rule_cache_slot(address),
                              address >> RULE_CACHE_BITS << RULE_BITS | rule, memory_order_relaxed);
    code_map_leave();
    return rule;
}
