/* Events as JSON. */
#pragma once

#include "model/profile.h"
#include "output/names.h"

struct jsonl {
    struct profile *profile;
    struct names names;
    struct buffer out; /* what has been appended; the user empties it */
};

struct jsonl *jsonl_new(struct profile *profile);
void jsonl_free(void *jsonl);

/* Appends one line for an event from the profile's tap, or nothing when --event leaves it out.
 * Notices and losses are never left out. */
void jsonl_append(struct jsonl *jsonl, const struct event *event);
/* Appends `,"NAME":VALUE` for the event's labels and for each of its fields. */
void jsonl_append_members(struct jsonl *jsonl, const struct event *event);
