/* The agent's options, as flags of the verbs that begin a recording. */
#pragma once

#include "schema/options.h"
#include "verb.h"

/* What an option does, and its usual value. The caller frees it. */
char *option_help(const struct option_type *type);
/* All of them, and those for a client that reads events as they come. */
const struct flag *recording_flags(void);
const struct flag *streaming_flags(void);

/* Applies those that the command has to `options`. A failure is a misuse. */
bool recording_flags_read(const struct command *command, struct options *options,
                          struct error *error);
