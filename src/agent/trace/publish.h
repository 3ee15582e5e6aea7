/* Turns what the probes counted, and what became of each method, into events. Everything here needs
 * the engine's lock. */
#pragma once

#include "agent/trace/tally.h"
#include "schema/event_types.h"

typedef void event_visitor(void *context, const struct event *event);

void publish_calls(const struct harvest *harvest);
/* While a `calls` event is being delivered: the site of each frame of its path, 0 for a marker. */
const uint32_t *publish_path_sites(void);

/* `traced` events for what has changed since the last call. */
void publish_news(bool with_patterns);
/* The same for each pattern and for some of the methods, first those that were refused. */
void publish_description(event_visitor *visit, void *context);
