/* The JVM's threads, each with its latest stack and state, from a stream's samples. */
#pragma once

#include "model/profile.h"

struct roll_entry {
    uint64_t key;    /* stays the same when the thread is renamed */
    uint32_t thread; /* in the catalog */
    const char *state;
    ARRAY(uint32_t) frames;
    int64_t seen_ns;
    bool has_ended, is_watched;       /* by wall-clock samples, which also come while it waits */
    uint64_t cpu_ns, allocated_bytes; /* in this period */
};

/* Zeroed, it is empty. Its ids and texts are the profile's catalog's. */
struct roll {
    ARRAY(struct roll_entry) entries;
    struct map places; /* by key, plus one */
};

void roll_take(struct roll *roll, const struct profile *profile, const struct event *event);
/* Begins the next period, without the threads that have ended or are no longer heard of. */
void roll_next_period(struct roll *roll, int64_t now_ns);
void roll_free(struct roll *roll);
