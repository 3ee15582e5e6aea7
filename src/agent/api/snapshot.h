/* Running sums since the engine started, so that a snapshot needs no recording to be read. */
#pragma once

#include "agent/source/source.h"
#include "base/buffer.h"

extern const struct source snapshot_source;

/* These need the engine's lock. */
void snapshot_count(const struct event *event);
/* Appends rows of texts that end in NULs, each row starting with its kind, as sampler.Snapshot
 * reads them. The engine must be running. */
void snapshot_write(struct buffer *out);
