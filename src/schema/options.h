/* What a recording asks for. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum walker_choice {
    WALKER_AUTO,
    WALKER_AGCT
};

struct options {
    int64_t interval_ns; /* 0 for no CPU samples */
    int64_t depth;
    enum walker_choice walker;
    bool kernel;
};
