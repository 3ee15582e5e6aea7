/* The writer's side of the rings. */
#pragma once

#include "base/error.h"
#include "sigsafe/capture.h"

bool rings_open(struct error *error);
/* Turns new captures away, and waits a bounded time for the open ones. False if some remain. */
bool rings_close(void);
/* Gives the memory of closed, drained rings back. Their addresses stay mapped, for late comers. */
void rings_release(void);
