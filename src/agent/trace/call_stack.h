/* The traced calls that a Java thread is within. Only that thread touches them. A platform thread
 * has a stack of its own; a virtual thread borrows one while it is within a traced call, and finds
 * it by its id on whichever carrier it runs. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct call_frame {
    int64_t start_ticks;
    uint64_t callees_ns;
    uint32_t site, node;
    uint32_t session;   /* frames of an earlier one are only popped */
    uint8_t levels;     /* that may still be followed below it */
    uint8_t delegation; /* enum delegation: the constructor call that it is in */
    bool is_delegate;   /* it is that call, for the frame below */
    bool is_silent;     /* only watched: it has its caller's node, and is not counted */
};

struct call_stack {
    _Alignas(64) _Atomic int64_t virtual_id; /* of the borrower, or 0 */
    uint32_t depth, capacity;
    struct call_frame *frames;
};

/* False without memory. */
bool call_stack_grow(struct call_stack *stack);

/* NULL when the thread has none. Borrowed stacks never move or go away. */
struct call_stack *call_stack_find(int64_t virtual_id);
/* NULL when there is no room. */
struct call_stack *call_stack_borrow(int64_t virtual_id);
void call_stack_return(struct call_stack *stack);
