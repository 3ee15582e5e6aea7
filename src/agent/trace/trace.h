/* Method tracing. The probes serve the patterns of all recordings together, and each recording then
 * takes its own part of the events. */
#pragma once

#include "agent/source/source.h"

extern const struct source trace_source;

/* From Agent_OnLoad, if tracing is likely: spares the JVM from discarding all its compiled code
 * when the first class is retransformed. */
void trace_prepare(void);

/* Appends a line for each of these options' patterns, on what it has matched so far. */
void trace_summarise(const struct options *asked, struct buffer *out);

/* Passes on what a recording with these options would have got alone: the event, a changed copy,
 * or nothing. Events of other sources pass as they are. Needs the engine's lock. */
void trace_select(const struct options *asked, const struct event *event,
                  void (*add)(void *context, const struct event *event), void *context);
