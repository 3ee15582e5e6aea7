/* measure FILE COMMAND...: runs the command, and writes its wall time and CPU time in
 * milliseconds and its peak resident memory in megabytes to FILE. */
#include "base/time.h"

#include <err.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double milliseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: measure FILE COMMAND...");
    int64_t start_ns = now_ns();
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        err(127, "%s", argv[2]);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        err(1, "%s", argv[2]);
    double wall_ms = (double)(now_ns() - start_ns) / MILLISECOND;

    FILE *out = fopen(argv[1], "w");
    if (!out)
        err(1, "%s", argv[1]);
    fprintf(out, "%.3f %.3f %.3f\n", wall_ms,
            milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime),
            (double)usage.ru_maxrss / 1024);
    return fclose(out) != 0 || status != 0;
}
