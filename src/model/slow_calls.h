/* When each thread was inside a slow call. A call is recorded after the samples taken during it, so
 * this is filled by a first pass over the inputs. Zeroed, it is empty. */
#pragma once

#include "model/calls.h"
#include "model/selection.h"
#include "schema/catalog.h"
#include "schema/event.h"

struct call_span {
    uint64_t thread; /* stays the same when a thread is renamed */
    int64_t from_ns, to_ns;
    const char *method;
    uint32_t process;
};

/* False unless the event is one call: a `call` or a `call_span`. */
bool call_span_read(struct call_span *span, struct catalog *catalog, uint32_t process,
                    const struct event *event);
/* By thread, then by start; of two that start together, the longer is first. */
int call_span_compare(const void *left_span, const void *right_span);

struct slow_calls {
    ARRAY(struct call_span) spans;
    size_t recorded; /* slow or not */
    bool incomplete; /* some calls that count as slow are too short to have been kept */
};

/* Takes events of every type. */
void slow_calls_add(struct slow_calls *calls, struct catalog *catalog, uint32_t process,
                    const struct event *event);
/* After the last event: keeps the calls that the selection counts as slow. */
void slow_calls_choose(struct slow_calls *calls, const struct selection *selection,
                       struct calls *figures);
bool slow_calls_cover(const struct slow_calls *calls, struct catalog *catalog, uint32_t process,
                      const struct event *event);
void slow_calls_free(struct slow_calls *calls);
