/* The counters that HotSpot keeps for jstat. Reading one is a load from memory. */
#pragma once

#include <stdint.h>

/* A counter such as "java.cls.unloadedClasses"; NULL if it does not exist, or with -UsePerfData. */
const volatile int64_t *perf_data_counter(const char *name);
/* The same for a text, which the JVM rewrites in place and always keeps terminated. */
const char *perf_data_text(const char *name);

static inline int64_t perf_data_read(const volatile int64_t *counter)
{
    return counter ? *counter : 0;
}
