/* Names a jmethodID through JVMTI, on a JVM whose layout is unknown. */
#pragma once

#include "schema/catalog.h"

/* The frame in the catalog; 0 if the method is gone, or the caller is not attached to the JVM. */
uint32_t method_id_frame(struct catalog *catalog, uintptr_t method_id, uint16_t bci);
