/* The counters that HotSpot keeps for jstat. Reading one is a load from memory. */
#pragma once

#include <stdint.h>

/* A counter such as "java.cls.unloadedClasses"; NULL if it does not exist, or with -UsePerfData. */
const volatile int64_t *perf_data_counter(const char *name);
