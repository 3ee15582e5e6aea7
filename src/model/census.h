/* Live objects are a state, not a flow: each census of a process replaces its earlier ones. While
 * files are read, in any order, each process's latest census is held back until they end. */
#pragma once

#include "base/intern.h"
#include "schema/event.h"

struct profile;

struct census {
    bool is_known;   /* the process takes censuses; live events from other profilers have none */
    bool is_filling; /* the last census read is the one that is held */
    int64_t time_ns;
    ARRAY(struct event) events;
    struct intern parts; /* their values and stacks */
};

struct censuses {
    bool holds_back;
    ARRAY(struct census) by_process;
};

/* Takes a census event. One outside the selected time leaves the earlier ones standing. */
void census_begin(struct profile *profile, const struct event *event, bool is_selected);
/* Takes a live event. False when the caller should add it at once. */
bool census_hold(struct profile *profile, const struct event *event);
/* Passes what was held back to the profile's listener. */
void census_release(struct profile *profile);
void censuses_free(struct censuses *censuses);
