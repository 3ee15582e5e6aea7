/* Receiving a recording from an agent. */
#pragma once

#include "outcome.h"
#include "schema/options.h"

struct reception {
    int socket;
    const char *name; /* of the JVM */
    /* If it is being recorded now, with what. Then progress is shown, and Ctrl-C ends it. */
    const struct options *live;
};

/* Copies the stream into the outcome and finishes that, and closes the socket. What came before a
 * failure is kept. */
bool reception_run(struct reception reception, struct outcome *outcome, struct error *error);
