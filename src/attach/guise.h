/* Acting as the target's user. A JVM accepts no other, and in its folders we then have no more
 * power than it has. */
#pragma once

#include "attach/target.h"

typedef bool guised_action(const struct target *target, void *context, struct error *error);

/* Runs `action` on a thread that has the target's user and group, and if asked its network
 * namespace, where abstract sockets live. The caller's own identity never changes. */
bool guise_call(const struct target *target, bool joins_network, guised_action *action,
                void *context, struct error *error);
