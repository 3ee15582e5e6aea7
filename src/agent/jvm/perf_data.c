#include "agent/jvm/perf_data.h"

#include "agent/jvm/vmstructs.h"
#include "sigsafe/jvm_layout.h"

#include <string.h>

/* The layout is that of the hsperfdata files, which tools of any version read. */
enum {
    PROLOGUE_FIRST_ENTRY = 24,
    PROLOGUE_ENTRY_COUNT = 28,
    ENTRY_LENGTH = 0,
    ENTRY_NAME = 4,
    ENTRY_TYPE = 12,
    ENTRY_DATA = 16
};

static const void *find(const char *name, uint8_t type)
{
    uintptr_t field = vm_static("PerfMemory", "_prologue");
    uintptr_t prologue = field ? word_at(field, 0) : 0;
    if (!prologue)
        return NULL;
    uintptr_t entry = prologue + int_at(prologue, PROLOGUE_FIRST_ENTRY);
    for (int i = 0; i < int_at(prologue, PROLOGUE_ENTRY_COUNT); i++) {
        if (byte_at(entry, ENTRY_TYPE) == type &&
            strcmp((const char *)entry + int_at(entry, ENTRY_NAME), name) == 0)
            return (const void *)(entry + int_at(entry, ENTRY_DATA));
        entry += int_at(entry, ENTRY_LENGTH);
    }
    return NULL;
}

const volatile int64_t *perf_data_counter(const char *name)
{
    return find(name, 'J');
}

const char *perf_data_text(const char *name)
{
    return find(name, 'B');
}
