/* Talking to the agent in another process. Whatever comes back is that process's own, and is not to
 * be trusted. Find the target with target_find. */
#pragma once

#include "attach/target.h"
#include "protocol/message.h"
#include "schema/options.h"

/* Begins a recording, loading the agent first if need be, and returns a descriptor with its bytes
 * for reader_feed, or -1. `flush` sets how fresh they are. shutdown(SHUT_WR) ends the recording,
 * after which the rest can be read; closing the descriptor, or dying, ends it too. */
int client_open_stream(const struct target *target, const struct options *options,
                       struct error *error);

/* Sends any request, and appends the agent's answer. Returns the connection, or -1. Only
 * MESSAGE_RECORD and MESSAGE_START load the agent. */
int client_request(const struct target *target, enum message_code code, const char *text,
                   struct buffer *answer, struct error *error);

/* Whether the process has a control socket. Contacts nothing. */
bool client_finds_agent(const struct target *target);
/* Whether we may enter its network namespace. Contacts nothing. */
bool client_can_reach(const struct target *target, struct error *error);
