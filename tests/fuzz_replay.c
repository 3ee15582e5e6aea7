/* Feeds an empty input, and then each named file, to a fuzz target without libFuzzer. */
#include "support/fuzz.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void replay(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status))
        err(EXIT_FAILURE, "%s", path);
    size_t size = (size_t)status.st_size;
    uint8_t *bytes = malloc(size);
    if (!bytes || fread(bytes, 1, size, file) != size)
        err(EXIT_FAILURE, "%s", path);
    fclose(file);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(bytes, size);
    free(bytes);
}

int main(int argc, char **argv)
{
    LLVMFuzzerTestOneInput((const uint8_t *)"", 0);
    for (int i = 1; i < argc; i++)
        replay(argv[i]);
    return EXIT_SUCCESS;
}
