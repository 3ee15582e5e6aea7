#include "agent/source/source.h"

#include "agent/cpu/cpu.h"

const struct source *const sources[] = {
    &cpu_source,
    NULL,
};
