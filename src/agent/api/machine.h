/* What the kernel says of the machine's memory and CPUs. `root` is "" but in tests. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct machine_memory {
    uint64_t total_bytes, used_bytes; /* a cache that can be dropped is not used */
};

struct machine_cpu {
    uint64_t all_ticks, idle_ticks;
};

/* Of the tightest control group around the process, or of the machine if none has a limit. */
bool machine_read_memory(const char *root, struct machine_memory *memory);
bool machine_read_cpu(const char *root, struct machine_cpu *cpu);
