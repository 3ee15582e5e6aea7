#include "outcome.h"

#include "base/file.h"
#include "conversion.h"
#include "destination.h"
#include "model/memory.h"
#include "schema/file_name.h"
#include "schema/options.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_output(const char *out)
{
    return out && strcmp(out, "-") == 0;
}

static bool names_recording(const char *out)
{
    const char *extension = out ? strrchr(out, '.') : NULL;
    return !out || (extension && strcasecmp(extension, ".smp") == 0) ||
           (is_standard_output(out) && !isatty(STDOUT_FILENO));
}

/* Opening a named pipe to try it would end its reader's input. */
static bool can_write(const char *out, struct error *error)
{
    struct stat file;
    struct destination trial;
    if (stat(out, &file) == 0 && S_ISFIFO(file.st_mode))
        return true;
    if (!destination_open(&trial, out, NULL, error))
        return false;
    destination_close(&trial, false, error);
    return true;
}

int outcome_plan(struct outcome *outcome, const struct command *command)
{
    struct error error;
    const char *format = command_flag(command, "format");
    *outcome = (struct outcome){.command = command, .out = command_flag(command, "output")};
    if (command_flag(command, "file") && outcome->out)
        return command_misuse(command, "--file and --output both name the result; give one");
    outcome->out = outcome->out ? outcome->out : command_flag(command, "file");
    outcome->is_pattern = !command_flag(command, "output") && (outcome->out || !format);
    if (format && !outcome->out)
        outcome->out = "-";
    if (format || (!outcome->is_pattern && !names_recording(outcome->out))) {
        outcome->format = conversion_format(format, outcome->out, &error);
        if (!outcome->format)
            return command_misuse(command, "%s%s", error.message, format ? "" : " .smp");
    } else if (selection_narrows(&command->selection)) {
        return command_misuse(command, "a recording keeps everything; selectors apply when it is "
                                       "converted, as with -o profile.html");
    }
    if (outcome->format && outcome->format->binary && is_standard_output(outcome->out) &&
        isatty(STDOUT_FILENO))
        return command_misuse(command, "%s is binary; write it to a file with -o", format);
    if (!can_write(outcome->out ? outcome->out : "sampler.smp", &error) ||
        (outcome->format && !outcome_folder(outcome, &error)))
        return command_failure(&error);
    return EXIT_SUCCESS;
}

void outcome_name(struct outcome *outcome, int pid)
{
    struct options defaults;
    options_init(&defaults);
    if (!outcome->is_pattern)
        return;
    file_name_expand(&outcome->name, outcome->out ? outcome->out : defaults.file, pid, "");
    outcome->out = buffer_string(&outcome->name);
}

bool outcome_is_recording_file(const struct outcome *outcome)
{
    return !outcome->format && !is_standard_output(outcome->out);
}

const char *outcome_folder(struct outcome *outcome, struct error *error)
{
    struct buffer *folder = &outcome->folder;
    if (folder->size)
        return buffer_string(folder);
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent == '/' ? parent : P_tmpdir;
    buffer_printf(folder, "%s/sampler-XXXXXX", parent);
    if (mkdtemp((char *)buffer_string(folder)))
        return buffer_string(folder);
    folder->size = 0;
    error_set(error, "cannot make a folder in %s: %s. Set TMPDIR to another place.", parent,
              strerror(errno));
    return NULL;
}

static int claim(const char *path, struct error *error)
{
    int fd = is_standard_output(path) ? dup(STDOUT_FILENO) : file_claim(path);
    if (fd < 0)
        error_set(error, "cannot write %s: %s", path,
                  errno == EWOULDBLOCK ? "another recording is writing it" : strerror(errno));
    return fd;
}

int outcome_open(struct outcome *outcome, struct error *error)
{
    if (!outcome->format)
        return claim(outcome->out, error);
    struct buffer path = {0};
    buffer_printf(&path, "%s/recording.smp", buffer_string(&outcome->folder));
    int fd = claim(buffer_string(&path), error);
    buffer_free(&path);
    return fd;
}

static void list_parts(struct outcome *outcome)
{
    struct dirent **entries = NULL;
    int count = scandir(buffer_string(&outcome->folder), &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        struct buffer path = {0};
        struct stat file;
        buffer_printf(&path, "%s/%s", buffer_string(&outcome->folder), entries[i]->d_name);
        if (stat(buffer_string(&path), &file) == 0 && S_ISREG(file.st_mode) && file.st_size)
            texts_add(&outcome->parts, strdup(buffer_string(&path)));
        else
            unlink(buffer_string(&path));
        buffer_free(&path);
        free(entries[i]);
    }
    free((void *)entries);
}

/* Any run of whole recordings is a recording. */
static bool join_parts(const struct outcome *outcome, struct error *error)
{
    int to = claim(outcome->out, error);
    bool ok = to >= 0;
    for (size_t i = 0; ok && i < outcome->parts.count; i++) {
        int from = open(outcome->parts.items[i], O_RDONLY | O_CLOEXEC);
        ok = (from >= 0 && file_copy(from, to, SIZE_MAX)) ||
             error_set(error, "cannot write %s: %s", outcome->out, strerror(errno));
        if (from >= 0)
            close(from);
    }
    if (to >= 0)
        close(to);
    return ok;
}

static bool convert_parts(struct outcome *outcome, struct error *error)
{
    struct error cause;
    list_parts(outcome);
    if (!outcome->parts.count)
        return error_set(error,
                         "nothing was recorded: no JVM loaded the agent. A script that replaces "
                         "JAVA_TOOL_OPTIONS, or hands its work to a running daemon, escapes it.");
    if (outcome->format ? !conversion_run(&outcome->parts, &outcome->command->selection,
                                          outcome->format, outcome->out, &cause)
                        : !join_parts(outcome, &cause))
        return error_set(error, "%s\nWhat was recorded is kept in %s.", cause.message,
                         buffer_string(&outcome->folder));
    for (size_t i = 0; i < outcome->parts.count; i++)
        unlink(outcome->parts.items[i]);
    return true;
}

bool outcome_finish(struct outcome *outcome, struct error *error)
{
    if (outcome->folder.size && !convert_parts(outcome, error))
        return false;
    if (is_standard_output(outcome->out))
        return true;
    if (outcome->format)
        report("wrote %s", outcome->out);
    else
        report("wrote %s; for a page, run: sampler convert %s -o profile.html", outcome->out,
               outcome->out);
    return true;
}

void outcome_free(struct outcome *outcome)
{
    if (outcome->folder.size)
        rmdir(buffer_string(&outcome->folder));
    buffer_free(&outcome->folder);
    buffer_free(&outcome->name);
    for (size_t i = 0; i < outcome->parts.count; i++)
        free((void *)outcome->parts.items[i]);
    texts_free(&outcome->parts);
}
