/* From recordings to one output, for every verb that writes one. */
#pragma once

#include "output/format.h"
#include "verb.h"

/* The format called `name`, or else the one for `out`'s extension, or else collapsed stacks for
 * standard output. Either may be NULL. A failure is a misuse. */
const struct format *conversion_format(const char *name, const char *out, struct error *error);

/* Reads the inputs, writes `out` as a destination, and reports the profile's warnings. */
bool conversion_run(const struct texts *inputs, const struct selection *selection,
                    const struct format *format, const char *out, struct error *error);

/* Writes a warning to standard error, unless this process has already. True if it is new. */
bool conversion_warn_once(const char *text);
/* Reports the profile's warnings on standard error, and that nothing was selected if so. */
void conversion_warn(const struct profile *profile);

/* For verbs that print text of their own: reads the command's files with its selectors, calls
 * `print`, and returns the exit status. */
int conversion_print(const struct command *command, struct needs needs,
                     void (*print)(struct profile *profile, const void *argument),
                     const void *argument);
