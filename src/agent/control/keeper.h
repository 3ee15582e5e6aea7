/* The one thread that a loaded agent always has. It sleeps until a client connects or the roster
 * needs upkeep. */
#pragma once

#include "base/error.h"

/* Opens the control socket, where clients wait until the thread is started. */
bool keeper_listen(struct error *error);
bool keeper_start(struct error *error);
void keeper_wake(void);
