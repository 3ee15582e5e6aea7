#include "attach/client.h"
#include "launcher.h"
#include "reception.h"
#include "recording_flags.h"
#include "schema/file_name.h"

#include <string.h>
#include <sys/stat.h>

static int record_target(const char *name, const struct options *options, struct outcome *outcome)
{
    struct error error;
    struct target target;
    if (options->idle)
        return command_misuse(outcome->command,
                              "for a JVM that runs already, give --idle to sampler start");
    if (!target_find(name, &target, &error))
        return command_failure(&error);
    char title[sizeof target.name + 16];
    snprintf(title, sizeof title, "%d (%s)", target.pid, target.name);
    outcome_name(outcome, target.pid);
    struct reception reception = {client_open_stream(&target, options, &error), title, options};
    if (reception.socket < 0 || !reception_run(reception, outcome, &error))
        return command_failure(&error);
    return EXIT_SUCCESS;
}

/* One JVM writes a recording straight to its place, where it survives whatever befalls us, and so
 * does any that rotates. All else gathers in the folder, a file for each JVM. */
static bool choose_file(char *const *words, struct options *options, struct outcome *outcome,
                        struct error *error)
{
    struct buffer pattern = {0};
    if (outcome_is_recording_file(outcome) &&
        (launcher_is_direct(words) || options_rotate(options))) {
        /* The time is filled in here, so that we know the name. */
        if (!outcome->is_pattern)
            file_name_escape(&pattern, outcome->out);
        else if (options_rotate(options))
            buffer_text(&pattern, options->file);
        else
            file_name_expand(&pattern, options->file, FILE_NAME_KEEP_PID, "");
    } else {
        const char *folder = outcome_folder(outcome, error);
        if (!folder)
            return false;
        file_name_escape(&pattern, folder);
        buffer_text(&pattern, "/%p-%t.smp");
    }
    snprintf(options->file, sizeof options->file, "%s", buffer_string(&pattern));
    buffer_free(&pattern);
    return true;
}

static bool was_written(const char *path, const struct stat *before)
{
    struct stat file;
    return stat(path, &file) == 0 && (file.st_ino != before->st_ino || !before->st_size);
}

static int record_launch(char *const *words, struct options *options, struct outcome *outcome)
{
    struct error error;
    struct stat before = {0};
    bool takes_output = outcome->out && strcmp(outcome->out, "-") == 0;
    struct launch launch = {words, .output = takes_output ? LAUNCHER_TO_ERRORS : LAUNCHER_AS_OURS};
    if (outcome->out)
        stat(outcome->out, &before);
    if (!choose_file(words, options, outcome, &error) || !launcher_run(&launch, options, &error))
        return command_failure(&error);
    if (options->idle || (options_rotate(options) && !outcome->folder.size))
        return launch.status;
    if (outcome->is_pattern && !outcome->folder.size)
        outcome->out = options->file;
    outcome_name(outcome, launch.pid);
    bool recorded = outcome->folder.size || was_written(outcome->out, &before) ||
                    error_set(&error, "the JVM did not write %s", outcome->out);
    if (!recorded || !outcome_finish(outcome, &error))
        return command_failure(&error);
    return launch.status;
}

static int run(const struct command *command)
{
    struct error error;
    struct options options;
    struct outcome outcome;
    options_init(&options);
    if (command->launch && command->operands.count)
        return command_misuse(command, "give either a JVM that runs, or a command after --");
    if (!recording_flags_read(command, &options, &error))
        return command_misuse(command, "%s", error.message);
    int status = outcome_plan(&outcome, command);
    if (status == EXIT_SUCCESS)
        status = command->launch ? record_launch(command->launch, &options, &outcome)
                                 : record_target(command->operands.items[0], &options, &outcome);
    outcome_free(&outcome);
    return status;
}

const struct verb verb_record = {
    .name = "record",
    .summary = "profile a running JVM, or launch one",
    .usage = "[-d TIME] [-o OUT] [OPTION...] TARGET\n"
             "[-o OUT] [OPTION...] -- COMMAND...",
    .description =
        "TARGET is a pid, or a name from sampler ps. The JVM need not have been started with the "
        "agent, and may be in a container. The recording ends after the duration, on Ctrl-C, or "
        "when the JVM exits, and stops by itself if this command dies.\n\n"
        "COMMAND is java, or any program that starts JVMs, whose profiles are then merged. Its "
        "exit status is passed on.\n\n"
        "OUT's extension picks the format. A recording (.smp) keeps everything, and can be "
        "converted later. With --rotate, OUT names numbered files.",
    .examples =
        (const struct example[]){
            {"sampler record -d 30s -o profile.html shop", "Draw half a minute of a service"},
            {"sampler record -i 1ms -o app.smp -- java -jar app.jar", "Profile a whole run"},
            {"sampler record -o tests.html -- mvn test", "Profile every JVM that a build starts"},
            {0},
        },
    .flags = (const struct flag[]){OUTCOME_FLAGS, {0}},
    .more_flags = recording_flags,
    .selects = true,
    .launches = true,
    .operands = OPERANDS_TARGET,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
