/* What an agent may send to record or dump, arriving in two pieces. */
#include "../../tools/sampler/depot.h"
#include "support/fuzz.h"

#include <fcntl.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct depot depot = {.fd = open("/dev/null", O_WRONLY | O_CLOEXEC)};
    if (depot_take(&depot, data, size / 2, &error) &&
        depot_take(&depot, data + size / 2, size - size / 2, &error) &&
        depot.bytes + depot.pending.size != size)
        abort();
    close(depot.fd);
    buffer_free(&depot.pending);
    return 0;
}
