/* What one or more recordings, or a live stream, say once selected and added up.
 *
 *     profile_new; { profile_begin_input; events through profile_listener; profile_end_input }...
 *
 * A profile may be read, and written in any format, between any two events. */
#pragma once

#include "model/calls.h"
#include "model/selection.h"
#include "model/series.h"
#include "reader/reader.h"

/* What the user of a profile needs of it. Zeroed: trees and cells. */
struct needs {
    bool no_stacks;        /* only the figures: leave trees and cells empty */
    bool no_custom_series; /* leave the application's own events in their logs only */
    bool lines;            /* a function for each line, even without --lines */
    bool tiers;            /* a function for each tier */
    bool calls;            /* the timed call tree, in profile.calls */
    bool single_calls;     /* with `calls`, from files: see model/single_calls.h */
    bool stable_names;     /* see struct naming */
    bool callers_first;    /* ignore --reverse */
    size_t moments;        /* a timeline of about this many moments a series, at most */
    size_t kept_events;    /* this many of each event that is not a sample, at most */
};

/* Where a sample was taken. Its labels are the event's own, `host` and `pid` where known, and the
 * sample's text fields other than `class`, such as `state` and `owner`. */
struct context {
    uint32_t thread, labels; /* in the catalog, or 0 */
    uint32_t other_stack;    /* a second stack, such as a lock's owner's, in profile.stacks, or 0 */
};

/* The selected events of a type that is neither a sample nor about the recording: gc, call, ... */
struct event_log {
    const struct event_type *type;
    int duration_field; /* that of "duration_ns", or -1 */
    uint64_t count, total_ns, max_ns;
    /* With needs.kept_events: all, or else the longest, or without durations an even choice. A
     * stack's value is a `number`: a node of profile.stacks. */
    ARRAY(struct event) kept;
    uint64_t keep_above_ns, keep_every;
};

struct process {
    uint64_t pid, cpus;
    const char *host, *main, *jvm, *java_version;
};

struct setting {
    const char *name, *value;
};

struct counter {
    const char *name;
    uint64_t value;
};

struct profile {
    struct catalog *catalog;
    const struct selection *selection;
    struct needs needs;

    struct functions functions;
    ARRAY(struct series *) series; /* those recorded and selected, cpu first; some may be empty */
    ARRAY(struct event_log) logs;
    struct intern contexts; /* see profile_context */
    struct tree stacks;
    struct calls calls;

    ARRAY(struct process) processes;
    struct intern process_keys; /* of each one's pid and host; an id is the index plus one */
    uint32_t process;           /* the one being read: its index plus one, or 0 */
    ARRAY(struct setting) settings;
    ARRAY(struct counter) counters;
    struct texts inputs;
    struct texts notices; /* the recordings' own, and of cut or damaged inputs */
    bool closed;          /* every input was read to its proper end */
    uint64_t bytes, damaged_blocks;
    int64_t start_ns, end_ns; /* of the selected time, since the epoch; 0 when unknown */
    int64_t recorded_ns;      /* the selected time, summed over all inputs */

    /* Optional: gets every selected event, and all those about the recording. */
    void (*tap)(void *context, const struct event *event);
    void *tap_context;

    struct intake *intake;
};

/* The catalog, the selection and the readers that feed the profile must outlive it. */
struct profile *profile_new(struct catalog *catalog, const struct selection *selection,
                            struct needs needs);
void profile_free(struct profile *profile);

struct reader_listener profile_listener(struct profile *profile);
void profile_begin_input(struct profile *profile, const char *name);
void profile_end_input(struct profile *profile, const struct reader_status *status);
/* Forgets samples, events, counters and time, to begin the next period of a live view. */
void profile_clear(struct profile *profile);

/* NULL when absent. */
struct series *profile_series(const struct profile *profile, const char *name);
const struct event_log *profile_log(const struct profile *profile, const char *name);
const char *profile_setting(const struct profile *profile, const char *name);
/* For outputs that show one event: the first that has samples, or else the first, or NULL. */
struct series *profile_main_series(const struct profile *profile);
/* 0 when absent. */
uint64_t profile_counter(const struct profile *profile, const char *name);
uint64_t profile_lost(const struct profile *profile, const char *event);
bool counter_counts_losses(const char *name);
/* The selected time during which at least one input was recording. */
int64_t profile_duration_ns(const struct profile *profile);
/* Sentences that every output shows: the notices, then losses. The caller frees the array only. */
struct texts profile_warnings(const struct profile *profile);
/* "Main (pid 7 on web-1)", "3 processes" or the input's name. Lasts as long as the catalog. */
const char *profile_title(const struct profile *profile);

/* Ids start at 1. */
static inline const struct context *profile_context(const struct profile *profile, uint32_t id)
{
    return intern_get(&profile->contexts, id);
}

/* Never empty; `thread` may be 0. */
const char *thread_name(const struct catalog *catalog, uint32_t thread);
/* NULL when the set has no such key. */
const char *label_value(const struct catalog *catalog, uint32_t labels, const char *key);
/* A copy that lasts as long as the catalog; equal texts have equal addresses. */
const char *profile_text(const struct profile *profile, const char *text);
