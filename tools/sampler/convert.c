#include "conversion.h"
#include "verb.h"

static int run(const struct command *command)
{
    struct error error;
    const char *out = command_flag(command, "output");
    const struct format *format = conversion_format(command_flag(command, "format"), out, &error);
    if (!format)
        return command_misuse(command, "%s", error.message);
    if (!conversion_run(&command->operands, &command->selection, format, out, &error))
        return command_failure(&error);
    return EXIT_SUCCESS;
}

const struct verb verb_convert = {
    .name = "convert",
    .summary = "turn recordings into a page or another tool's format",
    .usage = "FILE... [-o OUT] [--format FORMAT] [SELECTOR...]",
    .description =
        "FILE is a recording, a JFR file, collapsed stacks, or - for standard input. Several are "
        "merged, with host and pid as labels.\n\n"
        "OUT's extension picks the format. Without OUT, collapsed stacks go to standard output. "
        "OUT is replaced only once it is complete.",
    .examples =
        (const struct example[]){
            {"sampler convert app.smp -o profile.html", "Draw a flame graph"},
            {"sampler convert app.smp --event alloc --total",
             "Print the bytes that each stack allocated"},
            {"sampler convert web-*.smp --from -5m -o cpu.pb.gz",
             "Merge the last five minutes of several JVMs for pprof"},
            {0},
        },
    .flags =
        (const struct flag[]){
            {"output", 'o', "OUT", .help = "the file to write"},
            {"format", 'f', FORMAT_VALUE, .help = "the format, whatever OUT is called"},
            {0},
        },
    .selects = true,
    .operands = OPERANDS_FILES,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
