/* /debug/pprof/NAME?seconds=N. Each request is a recording of its own, of one event. */
#pragma once

#include "live/feed.h"

#include <event2/http.h>

#define SCRAPE_PATH "/debug/pprof/"

/* Replies now or later. `target` is NULL while there is no JVM. `served` has the periods to use. */
void scrape_begin(struct evhttp_request *request, const char *name, const struct target *target,
                  const struct options *served, const struct selection *selection);
/* Turns away those that are under way. */
void scrape_cancel_all(void);
