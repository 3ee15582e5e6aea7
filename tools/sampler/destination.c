#include "destination.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const int ending_signals[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
static _Atomic(const char *) unfinished_path;

static void remove_unfinished(void)
{
    const char *path = atomic_exchange(&unfinished_path, NULL);
    if (path)
        unlink(path);
}

static void end_by_signal(int number)
{
    remove_unfinished();
    raise(number);
}

/* Signals that the verb handles itself, or that were ignored when it started, are left alone. */
static void remove_at_end(const char *path)
{
    static bool registered;
    if (!registered)
        registered = atexit(remove_unfinished) == 0;
    unfinished_path = path;
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action = (struct sigaction){.sa_handler = end_by_signal, .sa_flags = SA_RESETHAND};
            sigaction(ending_signals[i], &action, NULL);
        }
    }
}

static bool cannot_write(const struct destination *destination, struct error *error)
{
    return error_set(error, "cannot write %s: %s", destination->name, strerror(errno));
}

static bool is_input(const struct stat *file, const struct texts *inputs)
{
    for (size_t i = 0; inputs && S_ISREG(file->st_mode) && i < inputs->count; i++) {
        struct stat input;
        const char *path = inputs->items[i];
        if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(path, &input)) == 0 &&
            input.st_dev == file->st_dev && input.st_ino == file->st_ino)
            return true;
    }
    return false;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Beside the final path, so that a rename puts it there. `old` is what it replaces, or NULL. */
static bool open_temporary(struct destination *destination, const struct stat *old)
{
    if (old && access(destination->name, W_OK))
        return false;
    destination->path = old ? realpath(destination->name, NULL) : strdup(destination->name);
    if (!destination->path)
        return false;
    int folder_size = (int)(basename(destination->path) - destination->path);
    must(asprintf(&destination->temporary_path, "%.*s.sampler-XXXXXX", folder_size,
                  destination->path) >= 0);
    int descriptor = mkostemp(destination->temporary_path, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    remove_at_end(destination->temporary_path);
    fchmod(descriptor, old ? old->st_mode & 0777 : new_file_mode());
    destination->file = fdopen(descriptor, "w");
    must(destination->file);
    return true;
}

static bool is_standard_output(const struct stat *file)
{
    struct stat output;
    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file->st_dev &&
           output.st_ino == file->st_ino;
}

bool destination_open(struct destination *destination, const char *path, const struct texts *inputs,
                      struct error *error)
{
    bool standard = !path || strcmp(path, "-") == 0;
    *destination = (struct destination){.name = standard ? "standard output" : path};
    struct stat old;
    bool exists = (standard ? fstat(STDOUT_FILENO, &old) : stat(path, &old)) == 0;
    if (exists && is_input(&old, inputs))
        return error_set(error, "%s is also an input, and would be lost. Choose another output.",
                         destination->name);
    if (standard || (exists && is_standard_output(&old)))
        destination->file = stdout;
    else if (exists && !S_ISREG(old.st_mode))
        destination->file = fopen(path, "we");
    else if (exists || (errno == ENOENT && *path))
        open_temporary(destination, exists ? &old : NULL);
    if (destination->file)
        return true;
    cannot_write(destination, error);
    free(destination->path);
    free(destination->temporary_path);
    return false;
}

bool destination_close(struct destination *destination, bool keep, struct error *error)
{
    if (keep && (fflush(destination->file) || ferror(destination->file)))
        keep = cannot_write(destination, error);
    if (destination->file != stdout && fclose(destination->file) && keep)
        keep = cannot_write(destination, error);
    if (keep && destination->path && rename(destination->temporary_path, destination->path))
        keep = cannot_write(destination, error);
    if (keep)
        unfinished_path = NULL;
    remove_unfinished();
    free(destination->path);
    free(destination->temporary_path);
    *destination = (struct destination){0};
    return keep;
}
