/* A file on the class path, as it is searched for sampler.jar. */
#include "classfile/class_path.h"
#include "support/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int descriptor = memfd_create("input", MFD_CLOEXEC);
    if (descriptor < 0 || write(descriptor, data, size) != (ssize_t)size)
        abort();
    if (jar_has_api(descriptor) && !memmem(data, size, "sampler", strlen("sampler")))
        abort();
    close(descriptor);
    return 0;
}
