#include "conversion.h"
#include "verb.h"

#include <string.h>
#include <unistd.h>

/* "sampler convert app.smp page.html" */
static const char *output_among_inputs(const struct texts *inputs)
{
    const char *last = inputs->items[inputs->count - 1];
    return inputs->count > 1 && format_for_path(last) && access(last, F_OK) ? last : NULL;
}

static int run(const struct command *command)
{
    struct error error;
    const char *out = command_flag(command, "output");
    const char *name = command_flag(command, "format");
    const char *meant = out ? NULL : output_among_inputs(&command->operands);
    if (meant)
        return command_misuse(command, "there is no %s to read; to write it, give -o %s", meant,
                              meant);
    const char *extension = out ? strrchr(out, '.') : NULL;
    if (!name && extension && strcasecmp(extension, ".smp") == 0)
        return command_misuse(
            command, "convert writes no recordings; to join some, run: cat FILE... >%s", out);
    const struct format *format = conversion_format(name, out, &error);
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
