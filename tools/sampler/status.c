#include "attach/checks.h"
#include "remote.h"

#include <stdio.h>

static int run(const struct command *command)
{
    struct error error;
    struct target target;
    int status = remote_find(command, &target, NULL);
    if (status != EXIT_SUCCESS)
        return status;
    if (client_finds_agent(&target) || !checks_pass(contact_checks, &target, &error))
        return remote_command(&target, MESSAGE_STATUS, "");
    puts("not loaded");
    return EXIT_SUCCESS;
}

const struct verb verb_status = {
    .name = "status",
    .summary = "show the recordings that run in a JVM",
    .usage = "TARGET",
    .description =
        "Prints each recording, then the settings and notices of the agent. Otherwise it "
        "prints \"idle\" and how the last recording ended, or \"not loaded\". It never "
        "loads the agent.",
    .examples =
        (const struct example[]){{"sampler status shop", "See what is being recorded"}, {0}},
    .operands = OPERANDS_TARGET,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
