/* process-cpu PID: prints the CPU time of the process in nanoseconds, ended threads included. */
#include "base/time.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    clockid_t clock;
    if (argc != 2 || clock_getcpuclockid(atoi(argv[1]), &clock))
        errx(1, "expected the id of a running process");
    printf("%" PRId64 "\n", clock_ns(clock));
    return 0;
}
