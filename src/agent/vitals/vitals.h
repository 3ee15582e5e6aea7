/* What every recording holds beside its samples: GC pauses, threads that start and end, and
 * readings of the heap, the classes and the threads. */
#pragma once

#include "agent/source/source.h"

extern const struct source vitals_source;

/* The fields of a jvm event at this moment, with totals in place of growth. Needs the engine's
 * lock, and a running engine. */
const union value *vitals_read(void);
