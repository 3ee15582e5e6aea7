#include "agent/trace/call_stack.h"

#include "base/pages.h"

#include <stdlib.h>

/* A thread takes the slot for its id in the first table where that is free. Each table is twice
 * the size of the one before, and ids are given out in turn, so few tables are ever needed. */
enum {
    FIRST_TABLE_SLOTS = 1024,
    MAX_TABLES = 15,
    FEWEST_FRAMES = 4,
    KEPT_FRAMES = 16
};

static struct call_stack *_Atomic tables[MAX_TABLES];

bool call_stack_grow(struct call_stack *stack)
{
    uint32_t capacity = stack->capacity ? 2 * stack->capacity : FEWEST_FRAMES;
    struct call_frame *frames = realloc(stack->frames, capacity * sizeof *frames);
    if (!frames)
        return false;
    stack->frames = frames;
    stack->capacity = capacity;
    return true;
}

static struct call_stack *slot_in(struct call_stack *table, int level, int64_t virtual_id)
{
    return &table[virtual_id & ((FIRST_TABLE_SLOTS << level) - 1)];
}

struct call_stack *call_stack_find(int64_t virtual_id)
{
    struct call_stack *table;
    for (int level = 0; level < MAX_TABLES && (table = tables[level]); level++)
        if (slot_in(table, level, virtual_id)->virtual_id == virtual_id)
            return slot_in(table, level, virtual_id);
    return NULL;
}

static struct call_stack *table_at(int level)
{
    struct call_stack *table = tables[level];
    if (table)
        return table;
    size_t size = ((size_t)FIRST_TABLE_SLOTS << level) * sizeof *table;
    struct call_stack *fresh = pages_reserve(size);
    if (fresh && !atomic_compare_exchange_strong(&tables[level], &table, fresh))
        munmap(fresh, size);
    return tables[level];
}

struct call_stack *call_stack_borrow(int64_t virtual_id)
{
    struct call_stack *table;
    for (int level = 0; level < MAX_TABLES && (table = table_at(level)); level++) {
        struct call_stack *stack = slot_in(table, level, virtual_id);
        int64_t nobody = 0;
        if (!stack->virtual_id &&
            atomic_compare_exchange_strong(&stack->virtual_id, &nobody, virtual_id))
            return stack;
    }
    return NULL;
}

void call_stack_return(struct call_stack *stack)
{
    if (stack->capacity > KEPT_FRAMES) {
        free(stack->frames);
        stack->frames = NULL;
        stack->capacity = 0;
    }
    /* Pairs with the exchange in call_stack_borrow. */
    atomic_store_explicit(&stack->virtual_id, 0, memory_order_release);
}
