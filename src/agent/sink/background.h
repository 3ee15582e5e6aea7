/* The agent's threads that wait for the outside world. */
#pragma once

#include "base/error.h"

/* Starts a detached thread, which takes none of the signals meant for the process. */
bool background_start(const char *name, void *(*run)(void *), void *argument, struct error *error);
