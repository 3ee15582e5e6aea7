/* Receiving a recording from an agent. */
#pragma once

#include "outcome.h"

struct reception {
    int socket;
    const char *name;    /* of the JVM */
    bool live;           /* it is being recorded now: show progress, and let Ctrl-C end it */
    int64_t duration_ns; /* 0 until interrupted */
};

/* Copies the stream into the outcome and finishes that, and closes the socket. What came before a
 * failure is kept. */
bool reception_run(struct reception reception, struct outcome *outcome, struct error *error);
