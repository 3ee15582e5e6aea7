/* Names the code that the JVM generates for its own use. Needs the engine's lock. */
#pragma once

#include "schema/catalog.h"

#include <jvmti.h>

/* Sets `lasting` unless a better name may be at hand later. */
uint32_t stubs_frame(struct catalog *catalog, uintptr_t pc, bool *lasting);
void stubs_forget(void);

/* The engine's callback for DynamicCodeGenerated. */
void JNICALL stubs_on_code(jvmtiEnv *jvmti, const char *name, const void *start, jint size);
