/* Turns raw stacks into frames of the catalog. Needs the engine's lock. */
#pragma once

#include "schema/catalog.h"
#include "schema/event.h"

/* A stack whose frames stay valid until the next call. Stacks with the same `lane`, such as one
 * thread's, are expected to have most of their frames in common, and only the rest is looked up.
 * Beyond `depth` frames it is cut, and says so. */
struct stack resolve_stack(struct catalog *catalog, struct raw_stack raw, uint32_t lane,
                           uint32_t gc_count, uint32_t depth);

size_t resolve_bytes(void);
/* Drops all that is remembered, for when ids or addresses no longer mean what they did. */
void resolve_forget(void);
