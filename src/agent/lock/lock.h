/* Time lost to contended locks, and, as a separate event, time spent waiting for work. */
#pragma once

#include "agent/source/source.h"

extern const struct source lock_source;
