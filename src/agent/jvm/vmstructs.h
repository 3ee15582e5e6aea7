/* The tables in which HotSpot describes its own structures, for debuggers.
 * A type may be given as alternatives, "Flag|JVMFlag", and so may a field. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each of these is ABSENT (-1), or 0 for an address, when the JVM does not list the name. */
int vm_offset(const char *type, const char *field);
uintptr_t vm_static(const char *type, const char *field);
int vm_size(const char *type);
int vm_constant(const char *name);

/* The value of a -XX flag, or NULL. `is_default` says that nobody has set it, and may be NULL. */
void *vm_flag(const char *name, bool *is_default);

static inline bool vm_flag_is_set(const char *name)
{
    const bool *flag = vm_flag(name, NULL);
    return flag && *flag;
}
