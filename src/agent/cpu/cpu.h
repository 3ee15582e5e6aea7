/* The source of CPU samples. */
#pragma once

#include "agent/source/source.h"

extern const struct source cpu_source;
