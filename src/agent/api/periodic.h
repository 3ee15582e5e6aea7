/* The events of the option `periodic`: physical memory, CPU load and the heap. */
#pragma once

#include "agent/source/source.h"

extern const struct source periodic_source;
