/* The model's own state while events arrive. */
#pragma once

#include "model/census.h"
#include "model/filter.h"
#include "model/layout.h"
#include "model/profile.h"

/* What is done with the events of one type. */
struct route {
    const struct event_type *type;
    /* For those about the recording; false leaves the event out of the tap. */
    bool (*describe)(struct profile *profile, const struct event *event);
    bool selected;                /* by --event */
    struct series *series;        /* for a selected sample */
    size_t log;                   /* for a single event: an index in profile.logs, plus one */
    struct series *custom_series; /* for a selected custom event, beside its log */
    bool tracing;                 /* part of the call tree, and not a single event */
    bool is_census, is_live;
    struct layout layout;
};

struct time_span {
    int64_t from_ns, to_ns;
};

struct intake {
    struct filter filter;
    ARRAY(struct route) routes;
    struct map route_ids;       /* by a type's address */
    struct texts event_names;   /* of all that were recorded, selected or not */
    const char *mixed_event;    /* one whose weights came in two units */
    bool merging;               /* there are several inputs */
    struct map process_labels;  /* by process and label set: that set with host and pid */
    ARRAY(struct label) labels; /* scratch */
    ARRAY(struct time_span) spans;
    struct censuses censuses;
};

/* The series of that name, made if need be; NULL when --event leaves it out. */
struct series *intake_series(struct profile *profile, const char *name);
void intake_free(struct intake *intake);

/* Sets `describe` if the route's type is about the recording. */
void description_route(struct route *route);
