#include "reader/collapsed.h"
#include "support/checked_events.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_import(collapsed_read, data, size);
    return 0;
}
