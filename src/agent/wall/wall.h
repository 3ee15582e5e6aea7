/* Wall-clock samples: where every thread is, running or not. No waiting thread is signalled. */
#pragma once

#include "agent/source/source.h"

extern const struct source wall_source;
