/* Makes virtual threads known to the walker, once the application has made its first. Until then
 * nothing of theirs is initialised or looked up, and samples pay nothing for them. */
#pragma once

#include "agent/source/source.h"

extern const struct source virtual_source;

/* Its id in the catalog, for a name in modified UTF-8. Needs the engine's lock. */
uint32_t virtual_thread_in_catalog(uint64_t id, const char *name);
