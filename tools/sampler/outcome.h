/* What `record` and `dump` leave behind: the recording as it came, or a conversion of it. */
#pragma once

#include "output/format.h"
#include "verb.h"

/* The flags that outcome_plan reads. */
#define OUTCOME_FLAGS                                                                              \
    {"output", 'o', "OUT", .help = "the file to write (default sampler-PID-TIME.smp)"},            \
    {                                                                                              \
        "format", 'f', FORMAT_VALUE, .help = "the format, whatever OUT is called"                  \
    }

struct outcome {
    const struct command *command;
    const char *out;             /* NULL until outcome_name; "-" for standard output */
    const struct format *format; /* NULL to keep the recording */
    bool is_pattern; /* OUT is the default, or came from --file: %p and its kin are filled in */
    struct buffer name;
    struct buffer folder; /* for recordings on their way to a conversion; empty if there is none */
    struct texts parts;   /* the recordings in it */
};

/* Reads the flags, and makes sure that OUT can be written. Returns an exit status. */
int outcome_plan(struct outcome *outcome, const struct command *command);
/* Fills in a pattern, now that the JVM is known. */
void outcome_name(struct outcome *outcome, int pid);
/* OUT is to be the recording itself, in a file. */
bool outcome_is_recording_file(const struct outcome *outcome);
/* The folder, made on first use; or NULL. */
const char *outcome_folder(struct outcome *outcome, struct error *error);
/* A descriptor to write one recording to, which the caller closes; or -1. */
int outcome_open(struct outcome *outcome, struct error *error);
/* Makes OUT from the folder's recordings, if there is a folder, and says where it is. If that
 * fails, they are kept. */
bool outcome_finish(struct outcome *outcome, struct error *error);
void outcome_free(struct outcome *outcome);
