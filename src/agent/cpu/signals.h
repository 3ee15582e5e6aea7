/* Chooses the sampling signal and installs its handlers. A handler is never removed, since a late
 * signal would then end the process. */
#pragma once

#include <stdbool.h>

/* The signal that the handler owns, or 0 if all the usable ones are taken. Moves to another when
 * somebody has replaced the handler since the last call. */
int signals_claim(void);

/* For kernel frames. */
bool signals_claim_trap(void);
