#include "attach/proc.h"
#include "recording_flags.h"
#include "remote.h"
#include "schema/file_name.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A relative path means here, if the JVM has this folder too. The default name does only when the
 * JVM has our rights. */
static void place_file(const struct command *command, const struct target *target,
                       struct options *options)
{
    char here[PATH_MAX + sizeof "root"] = "root";
    bool wanted =
        command_flag(command, "file") || (target->uid == geteuid() && !options->window_ns);
    if (!wanted || !getcwd(here + strlen(here), PATH_MAX) ||
        !proc_is_same(target->pid, "root", "/") || !proc_is_same(target->pid, here, "."))
        return;
    struct buffer path = {0};
    file_name_absolute(&path, options->file);
    if (path.size < sizeof options->file)
        snprintf(options->file, sizeof options->file, "%s", buffer_string(&path));
    buffer_free(&path);
}

static int run(const struct command *command)
{
    struct error error;
    struct target target;
    struct options options;
    options_init(&options);
    if (!recording_flags_read(command, &options, &error))
        return command_misuse(command, "%s", error.message);
    int status = remote_find(command, &target, NULL);
    if (status != EXIT_SUCCESS)
        return status;
    place_file(command, &target, &options);
    struct buffer text = {0};
    options_format(&options, &text);
    status = remote_command(&target, MESSAGE_START, buffer_string(&text));
    buffer_free(&text);
    return status;
}

const struct verb verb_start = {
    .name = "start",
    .summary = "begin a recording that outlives this command",
    .usage = "[OPTION...] TARGET",
    .description =
        "The JVM writes the file itself, as its own user and in its own file system; sampler dump "
        "fetches it from there. With --window it keeps the recording in memory instead.\n\n"
        "Several recordings can run at once, each with its own options.",
    .examples =
        (const struct example[]){
            {"sampler start shop --file shop.smp", "Record until sampler stop"},
            {"sampler start shop --window 5m --budget 1%",
             "Keep the last five minutes, for sampler dump after an incident"},
            {"sampler start shop --file /var/log/shop.smp --rotate 10m --keep 1d",
             "Keep a day of files"},
            {0},
        },
    .more_flags = recording_flags,
    .operands = OPERANDS_TARGET,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
