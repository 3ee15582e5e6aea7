#include "output/info.h"
#include "conversion.h"

static void print(struct profile *profile, const void *json)
{
    if (json)
        info_write_json(stdout, profile);
    else
        info_write_text(stdout, profile);
}

static int run(const struct command *command)
{
    return conversion_print(command, (struct needs){.no_stacks = true}, print,
                            command_flag(command, "json"));
}

const struct verb verb_info = {
    .name = "info",
    .summary = "say what was recorded, and how far to trust it",
    .usage = "FILE... [--json] [SELECTOR...]",
    .description =
        "Prints the process, the time, the settings and the profiler's own cost. For each "
        "event it counts the samples taken, those that miss their root (partial), those "
        "that were dropped (lost), and the share that no sample covers (unsampled).",
    .examples =
        (const struct example[]){
            {"sampler info app.smp", "Describe a recording"},
            {"sampler info app.smp --json | jq .cpu.lost", "Count the lost samples"},
            {0},
        },
    .flags = (const struct flag[]){{"json", .help = "print JSON"}, {0}},
    .selects = true,
    .operands = OPERANDS_FILES,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
