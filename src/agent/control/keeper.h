/* The one thread that a loaded agent always has. It sleeps until a client connects or the roster
 * needs upkeep. */
#pragma once

#include "base/error.h"

/* Opens the control socket, where clients wait until the thread is started. */
bool keeper_listen(struct error *error);
/* Closes it again, if the thread will never start. */
void keeper_give_up(void);
bool keeper_start(struct error *error);
void keeper_wake(void);
