/* The recordings that run, as the engine's one consumer. It keeps the engine tuned to the finest of
 * their wishes, and stops it with the last of them. */
#pragma once

#include "agent/engine.h"
#include "agent/recording/recording.h"
#include "agent/recording/status.h"

enum {
    ROSTER_MAX_RECORDINGS = 32
};

extern const struct engine_consumer roster_consumer;

/* `wake` asks for a call of roster_maintain soon, from another thread. It never blocks. */
void roster_init(void (*wake)(void));
void roster_wake(void);
/* Ends the recordings that are due or have failed, and follows the budgets. Returns how soon it
 * wants the next call, or INT64_MAX. */
int64_t roster_maintain(void);
/* Ends every recording, for good. Its waits are bounded. */
void roster_die(void);

/* The rest is called between these two, without the engine's lock. */
void roster_lock(void);
void roster_unlock(void);

/* The newest first. Their ids, options and sinks can be read without the engine's lock. */
struct recording *roster_first(void);
/* Takes over the recording, gives it an id and begins it. */
bool roster_add(struct recording *recording, struct error *error);
/* Ends and frees it. `status`, which may be NULL, gets its last one. */
void roster_remove(struct recording *recording, struct status *status);
/* What became of the last lasting recording that ended; NULL if none has. */
const struct status *roster_last_end(void);
