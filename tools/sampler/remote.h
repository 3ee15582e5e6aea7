/* What the verbs that command a lasting recording share. */
#pragma once

#include "attach/client.h"
#include "verb.h"

#define ID_FLAG                                                                                    \
    {                                                                                              \
        "id", 0, "N", .help = "the recording, as sampler status numbers it"                        \
    }

/* Sends the request, and prints the agent's answer. Returns an exit status, as do the others. */
int remote_command(const struct target *target, enum message_code code, const char *text);
/* Finds the command's target, and the value of its --id: "" without one. */
int remote_find(const struct command *command, struct target *target, const char **id);
/* Fetches a recording into the command's OUT. */
int remote_dump(const struct command *command, const struct target *target, const char *id);
