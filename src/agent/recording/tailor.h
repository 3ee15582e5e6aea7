/* Cuts the engine's events, which serve the finest wishes of all recordings, down to what one
 * recording asked for: its kinds of event, its periods and its depth. */
#pragma once

#include "base/array.h"
#include "schema/catalog.h"
#include "schema/custom.h"
#include "schema/event_types.h"
#include "schema/options.h"

enum {
    TAILOR_LANES = 128
};

/* Weight is cut into periods, and one random point in each picks the sample that covers it. So a
 * total is off by less than a period, and no rhythm in the application can bias the picks. */
struct picker {
    uint64_t until_pick, after_pick;
};

struct tailored_type {
    bool unwanted;
    const struct option_type *period_option;
    uint64_t thin_to; /* 0 while the engine samples no more finely than was asked */
    struct picker lanes[TAILOR_LANES]; /* by thread */
};

struct tailor {
    const struct options *asked;
    struct catalog *catalog;
    void (*add)(void *context, const struct event *event);
    void *context;
    uint64_t random;
    bool cuts_stacks;
    ARRAY(uint32_t) frames;
    struct tailored_type types[EVENT_ID_COUNT];
    bool knows_custom[CUSTOM_MAX_TYPES];
    struct custom_wish custom[CUSTOM_MAX_TYPES];
};

/* The event's place in event_types, or EVENT_ID_COUNT for a type that the application defined. */
static inline size_t event_id_of(const struct event *event)
{
    size_t id = ((uintptr_t)event->type - (uintptr_t)event_types) / sizeof *event_types;
    return id < EVENT_ID_COUNT ? id : EVENT_ID_COUNT;
}

/* `tailor` is zeroed but for its first four fields. */
void tailor_init(struct tailor *tailor);
void tailor_free(struct tailor *tailor);
/* `wished` is what was asked, with its periods as the budget has stretched them. Returns whether
 * any event is thinned, because another recording has set its rate. */
bool tailor_retune(struct tailor *tailor, const struct options *wished,
                   const struct options *engine);
/* Calls `add` with what the recording gets of the event, if anything. */
void tailor_event(struct tailor *tailor, const struct event *event);
