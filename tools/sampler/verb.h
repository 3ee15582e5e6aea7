/* The verbs. A new one is a file and an entry in verbs.c; its flags, its help, its man page and its
 * completions all come from its description here. */
#pragma once

#include "base/error.h"
#include "model/selection.h"

/* With EXIT_SUCCESS and EXIT_FAILURE. */
enum {
    EXIT_MISUSE = 2
};

/* A flag with this value has the formats listed in its help, and completed. */
#define FORMAT_VALUE "FORMAT"

/* Lists of flags and of examples end with a zeroed item. */
struct flag {
    const char *name;  /* without dashes */
    char letter;       /* or 0 */
    const char *value; /* "TIME"; NULL for a switch. OUT, FILE and PATH complete as files */
    const char *help;
    bool optional;       /* the value may be left out */
    const char *choices; /* words to complete, separated by spaces, or NULL */
};

struct example {
    const char *command, *purpose;
};

struct command;

struct verb {
    const char *name, *summary;
    const char *usage;       /* what follows the name; a line for each form */
    const char *description; /* plain paragraphs, separated by "\n\n" */
    const struct example *examples;
    const struct flag *flags;
    const struct flag *(*more_flags)(void); /* optional: those made from another table */
    bool selects;                           /* takes the selectors */
    bool is_live;  /* and reads events as they come, so some of them cannot work */
    bool launches; /* what follows "--" is a command to run */
    enum {
        OPERANDS_NONE,
        OPERANDS_FILES,
        OPERANDS_TARGET
    } operands;
    size_t min_operands, max_operands; /* SIZE_MAX for any number */
    int (*run)(const struct command *command);
};

struct given_flag {
    const struct flag *flag;
    const char *value; /* "" when there is none */
};

struct command {
    const struct verb *verb;
    struct texts operands;
    char **launch;                  /* the words after "--", ending with NULL; or NULL */
    ARRAY(struct given_flag) flags; /* in the order given */
    struct selection selection;
};

extern const struct verb *const verbs[]; /* ends with NULL */

/* The last value given, "" for a switch, or NULL. */
const char *command_flag(const struct command *command, const char *name);
/* Reads a flag that limits rows; 0 gives SIZE_MAX. Without the flag, `limit` stays as it is. */
bool command_limit(const struct command *command, size_t *limit, struct error *error);
/* Each reports, and returns the exit status. */
int command_misuse(const struct command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
int command_failure(const struct error *error);
