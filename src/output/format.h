/* The formats that a profile can be written in. A new one is a file and an entry in formats.c. */
#pragma once

#include "model/profile.h"

#include <stdio.h>

struct output {
    FILE *file; /* any stream; whoever opened it checks for write errors */
    struct profile *profile;
    void *state; /* the format's own; NULL at first */
    const struct format *format;
};

struct format {
    const char *name, *summary;
    const char *extensions[4]; /* with their dots */
    bool binary;
    bool one_event; /* shows only profile_main_series */
    struct needs needs;
    /* Optional: gets each event that the profile's tap does, while the inputs are read. */
    void (*event)(struct output *output, const struct event *event);
    /* Writes all that is left. */
    bool (*finish)(struct output *output, struct error *error);
    /* Optional: frees `state`, whether or not `finish` was reached. */
    void (*release)(void *state);
};

extern const struct format *const formats[]; /* ends with NULL */

/* NULL when there is none. */
const struct format *format_named(const char *name);
const struct format *format_for_path(const char *path);

/* Makes the profile that the format needs, with its tap connected. `output` must not move. */
void output_open(struct output *output, const struct format *format, FILE *file,
                 struct catalog *catalog, const struct selection *selection);
/* Frees the state and the profile, and leaves the file open. */
void output_close(struct output *output);
