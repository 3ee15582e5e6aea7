/* All that a process can tell us before it has an agent. */
#include "attach/hotspot.h"
#include "attach/launch.h"
#include "support/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct target target = {.program = "java"};
    struct error error;
    char *bytes = calloc(1, size + 1);
    memcpy(bytes, data, size);
    launch_read_environment(&target, bytes, size);
    launch_read_counters(&target, bytes, size);
    launch_read_command(&target, bytes, size);
    hotspot_read_reply(bytes, &error);
    if (strlen(target.name) >= sizeof target.name)
        abort();
    free(bytes);
    return 0;
}
