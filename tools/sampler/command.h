/* Reads a command line by its verb's description. */
#pragma once

#include "verb.h"

struct flag_group {
    const char *title;
    const struct flag *flags; /* NULL when the verb has no such group */
};

enum {
    FLAG_GROUP_COUNT = 4
};

struct flag_groups {
    struct flag_group items[FLAG_GROUP_COUNT];
};

struct flags {
    const struct flag **items;
    size_t count, capacity;
};

/* All that the verb takes, --help included. */
struct flag_groups verb_flag_groups(const struct verb *verb);
/* The same as one list. The caller frees `items`. */
struct flags verb_flags(const struct verb *verb);

bool flag_takes_format(const struct flag *flag);

/* `words` starts with the verb's name. A failure is a misuse. */
bool command_parse(struct command *command, int count, char **words, struct error *error);
void command_free(struct command *command);
