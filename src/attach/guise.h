/* Acting as the target's user. A JVM accepts no other, and in its folders we then have no more
 * power than it has. */
#pragma once

#include "attach/target.h"

typedef bool guised_action(const struct target *target, void *context, struct error *error);

/* Runs `action` on a thread that has the target's user and group. The caller's own never change. */
bool guise_call(const struct target *target, guised_action *action, void *context,
                struct error *error);
/* An unconnected Unix socket in the target's network namespace, where its abstract ones live. */
int guise_socket(const struct target *target, struct error *error);
