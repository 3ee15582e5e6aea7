/* HotSpot's attach mechanism: a socket in the JVM's /tmp, which a signal asks it to open. */
#pragma once

#include "attach/target.h"

bool hotspot_listens(const struct target *target);
/* Has the JVM load the agent, idle. The target must have passed load_checks. */
bool hotspot_load_agent(const struct target *target, struct error *error);
/* Whether the JVM's reply to a load says that the agent is in. */
bool hotspot_read_reply(const char *reply, struct error *error);
