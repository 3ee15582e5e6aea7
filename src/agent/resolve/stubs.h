/* Names the code that the JVM generates for its own use. Needs the engine's lock. */
#pragma once

#include "schema/catalog.h"

/* Sets `lasting` unless a better name may be at hand later. */
uint32_t stubs_frame(struct catalog *catalog, uintptr_t pc, bool *lasting);
void stubs_forget(void);
