/* A running JVM's events, fed into profiles as they come. */
#pragma once

#include "attach/target.h"
#include "model/profile.h"
#include "schema/options.h"

enum {
    FEED_CATALOG_BYTES = 32 << 20
};

struct feed;

/* A feed may run for months, so once its catalog passes FEED_CATALOG_BYTES it drops that and its
 * profiles. */
struct feed_user {
    /* Adds profiles with feed_add: at first, and after each `end`. */
    void (*begin)(void *context, struct feed *feed);
    /* The profiles, and all ids and texts from them, are about to go. */
    void (*end)(void *context);
    void *context;
};

struct feed {
    int socket; /* to wait on */
    struct feed_user user;
    struct catalog catalog;
    struct reader *reader;
    ARRAY(struct profile *) profiles;
    bool keeps_all; /* the user may set this, for a feed that is short */
    bool closed;    /* the agent ended the recording properly */
};

/* Takes over a socket that carries a recording. */
struct feed *feed_new(int socket, struct feed_user user);
/* Begins a recording of the target's. NULL on failure. */
struct feed *feed_open(const struct target *target, const struct options *options,
                       struct feed_user user, struct error *error);
/* The same, for a target as the user names it. */
struct feed *feed_find(const char *target, const struct options *options, struct feed_user user,
                       struct error *error);
/* The feed takes over the profile, which must use its catalog. */
struct profile *feed_add(struct feed *feed, struct profile *profile);

enum feed_state {
    FEED_OPEN,
    FEED_ENDED,
    FEED_FAILED
};

/* Takes what has come. Call it when the socket is readable. */
enum feed_state feed_read(struct feed *feed, struct error *error);
/* Asks the agent to end the recording, and to send what is left. */
void feed_finish(struct feed *feed);
/* NULL is fine. */
void feed_close(struct feed *feed);
