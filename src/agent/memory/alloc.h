/* Samples allocations, for the alloc and live events. */
#pragma once

#include "agent/source/source.h"

extern const struct source alloc_source;
