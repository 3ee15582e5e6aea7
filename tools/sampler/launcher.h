/* Running a command whose JVMs load the agent. */
#pragma once

#include "schema/options.h"

#include <sys/types.h>

enum launcher_output {
    LAUNCHER_AS_OURS,
    LAUNCHER_TO_ERRORS, /* because our standard output carries data */
    LAUNCHER_SILENT
};

struct launch {
    char *const *words;
    enum launcher_output output;
    pid_t pid;
    int status; /* as a shell gives it */
};

/* True if the command is itself a JVM, and not a program that may start some. */
bool launcher_is_direct(char *const *words);
/* Runs the command and waits for it, passing on the signals that are sent to us alone. */
bool launcher_run(struct launch *launch, const struct options *options, struct error *error);
