#include "base/nearest.h"
#include "command.h"
#include "help.h"

#include <errno.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

static const struct verb *find_verb(const char *name)
{
    struct nearest nearest = {.typed = name + strspn(name, "-")};
    for (const struct verb *const *verb = verbs; *verb; verb++) {
        if (strcmp((*verb)->name, name) == 0)
            return *verb;
        nearest_offer(&nearest, (*verb)->name);
    }
    nearest_offer(&nearest, "--version");
    nearest_offer(&nearest, "--help");
    struct error error;
    if (2 * nearest.distance <= strlen(name))
        error_set(&error, "unknown command '%s'; did you mean 'sampler %s'?", name, nearest.name);
    else if (access(name, R_OK) == 0)
        error_set(&error, "'%s' is a file, not a command; try 'sampler report %s'", name, name);
    else
        error_set(&error, "unknown command '%s'; 'sampler --help' lists them", name);
    command_failure(&error);
    return NULL;
}

static int run_verb(const struct verb *verb, int count, char **words)
{
    struct command command = {.verb = verb};
    struct error error;
    int status = EXIT_SUCCESS;
    if (!command_parse(&command, count, words, &error))
        status = command_misuse(&command, "%s", error.message);
    else if (command_flag(&command, "help"))
        help_verb(stdout, verb);
    else
        status = verb->run(&command);
    command_free(&command);
    return status;
}

static bool is_one_of(const char *word, const char *name, const char *letter)
{
    return strcmp(word, name) == 0 || strcmp(word, name + 2) == 0 || strcmp(word, letter) == 0;
}

static int run(int count, char **words)
{
    if (count == 0) {
        help_tool(stderr);
        return EXIT_MISUSE;
    }
    if (is_one_of(words[0], "--version", "-V")) {
        puts("sampler " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }
    bool helps = is_one_of(words[0], "--help", "-h");
    if (helps && count == 1) {
        help_tool(stdout);
        return EXIT_SUCCESS;
    }
    const struct verb *verb = find_verb(words[helps]);
    if (!verb)
        return EXIT_MISUSE;
    if (!helps)
        return run_verb(verb, count, words);
    help_verb(stdout, verb);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    /* Names are UTF-8 whatever the user's locale, and a glob's "?" must match a whole character. */
    setlocale(LC_CTYPE, "C.UTF-8");
    int status = run(argc - 1, argv + 1);
    if (status == EXIT_SUCCESS && (fflush(stdout) || ferror(stdout))) {
        report("cannot write standard output: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    return status;
}
