#include "outcome.h"
#include "remote.h"

static int run(const struct command *command)
{
    struct target target;
    const char *id = NULL;
    int status = remote_find(command, &target, &id);
    return status == EXIT_SUCCESS ? remote_dump(command, &target, *id ? id : "window") : status;
}

const struct verb verb_dump = {
    .name = "dump",
    .summary = "fetch what a running recording holds",
    .usage = "[--id N] [-o OUT] [SELECTOR...] TARGET",
    .description =
        "Fetches a recording's window, or its files, up to this moment. The recording "
        "goes on. Of several, the latest window is taken, or else the latest.\n\n"
        "OUT is written by this command, wherever the JVM runs. Its extension picks the format.",
    .examples =
        (const struct example[]){
            {"sampler dump shop -o incident.smp", "Save the window"},
            {"sampler dump shop --from -1m -o profile.html", "Draw its last minute"},
            {0},
        },
    .flags = (const struct flag[]){OUTCOME_FLAGS, ID_FLAG, {0}},
    .selects = true,
    .operands = OPERANDS_TARGET,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
