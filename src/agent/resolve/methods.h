/* Turns the JVM's methods into frames of the catalog. Each method is read once, and again only
 * when its class may have been unloaded. Needs the engine's lock. */
#pragma once

#include "schema/catalog.h"

#define MARKER_UNLOADED "[unloaded]" /* code that was gone before it could be named */

enum position_kind {
    POSITION_BCI,
    POSITION_BCP /* the low 16 bits of an address in the bytecode */
};

struct java_position {
    uintptr_t method; /* Method * */
    enum position_kind kind;
    uint16_t at;
    int32_t live_bcp; /* tried before `at`; -1 for none */
};

/* A method declared native gets FRAME_JNI, whatever `kind` says. 0 when memory runs out. */
uint32_t methods_frame(struct catalog *catalog, struct java_position position, enum frame_kind kind,
                       uint32_t gc_count);

size_t methods_bytes(void);
void methods_forget(void);
