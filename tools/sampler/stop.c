#include "outcome.h"
#include "remote.h"

#include <string.h>

static int run(const struct command *command)
{
    struct target target;
    const char *id = NULL;
    bool all = command_flag(command, "all");
    const char *out = command_flag(command, "output");
    if (all && (out || command_flag(command, "id")))
        return command_misuse(command, "--all goes with neither --id nor --output");
    if (out ? strcmp(out, "-") == 0 : command_flag(command, "format") != NULL)
        return command_misuse(command, "stop prints its status, so OUT must be a file");
    int status = remote_find(command, &target, &id);
    if (status == EXIT_SUCCESS && out)
        status = remote_dump(command, &target, id);
    return status == EXIT_SUCCESS ? remote_command(&target, MESSAGE_STOP, all ? "all" : id)
                                  : status;
}

const struct verb verb_stop = {
    .name = "stop",
    .summary = "end a recording",
    .usage = "[--id N | --all] [-o OUT] TARGET",
    .description = "Ends the recording that was started last, and lists those that go on. When it "
                   "returns, the file is complete. A window is dropped, unless OUT is given or it "
                   "was started with a file.\n\n"
                   "After the last recording the agent has no timers, events or buffers.",
    .examples =
        (const struct example[]){
            {"sampler stop shop", "End what sampler start began"},
            {"sampler stop shop -o profile.html", "Fetch it as a page first"},
            {0},
        },
    .flags =
        (const struct flag[]){
            ID_FLAG,
            {"all", .help = "end every recording but those of other clients"},
            {"output", 'o', "OUT", .help = "first dump the recording to this file"},
            {"format", 'f', FORMAT_VALUE, .help = "the format, whatever OUT is called"},
            {0},
        },
    .operands = OPERANDS_TARGET,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
