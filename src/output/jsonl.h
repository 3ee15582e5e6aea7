/* Events as JSON lines. */
#pragma once

#include "base/buffer.h"
#include "model/profile.h"

/* Appends one line for an event from the profile's tap, or nothing when --event leaves it out. */
void jsonl_append(struct buffer *out, struct profile *profile, const struct event *event);
