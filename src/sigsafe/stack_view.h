/* Reads a thread's stack without ever faulting, so that the agent needs no SIGSEGV handler. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct registers {
    uintptr_t pc, sp, fp;
};

struct stack_view {
    uintptr_t low, high; /* known to be readable */
    bool open_ended;     /* the stack's top is unknown, so pages above `high` are probed */
    uintptr_t shift;     /* from an address to its copy, in a view of one */
};

/* Asks the kernel whether the word at `address` can be read. */
bool memory_is_readable(uintptr_t address);

bool stack_view_extend(struct stack_view *view, uintptr_t address);

static inline bool stack_read(struct stack_view *view, uintptr_t address, uintptr_t *word)
{
    if (address < view->low || address % sizeof *word ||
        (address >= view->high && !stack_view_extend(view, address)))
        return false;
    *word = *(const uintptr_t *)(address + view->shift);
    return true;
}
