/* Reads memory that the JVM may free at any moment. The kernel does the copying, so a bad address
 * is an error and not a fault. The result may still be garbage. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For any thread. */
bool peek_now(uintptr_t address, void *out, size_t size);

/* The rest needs the engine's lock, and may give what was there at the last peek_forget. */
bool peek(uintptr_t address, void *out, size_t size);
/* An unsigned field of up to 8 bytes; 0 when it cannot be read, or `base` is 0. */
uint64_t peek_field(uintptr_t base, intptr_t offset, size_t size);
void peek_forget(void);

static inline uintptr_t peek_pointer(uintptr_t base, intptr_t offset)
{
    return peek_field(base, offset, sizeof(uintptr_t));
}
