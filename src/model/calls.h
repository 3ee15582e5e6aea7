/* The timed call tree and the figures of each traced method, added up from `calls` and `traced`
 * events. It may be read between any two events, so it serves live streams too. */
#pragma once

#include "base/map.h"
#include "schema/catalog.h"
#include "schema/event.h"
#include "schema/histogram.h"

struct thrown {
    const char *class_name;
    uint64_t count;
};

struct call_figures {
    uint64_t calls, threw, total_ns, self_ns, max_ns;
    struct histogram durations;
    ARRAY(struct thrown) exceptions; /* the most frequent first */
};

/* Overloads are one method. */
struct traced_method {
    const char *name;            /* as in collapsed output */
    struct call_figures figures; /* a recursive call's time is in the total once */
    uint64_t summed_ns;          /* of all calls, recursive ones too: the sum of `durations` */
    const char *state;           /* the last TRACED_ state heard of, or "" */
    const char *detail;          /* why it was left alone or dropped, or "" */
};

struct call_node {
    uint32_t parent, method, depth;
    uint32_t first_child, next_sibling; /* 0 for none; in order only after calls_sort */
    struct call_figures figures;
};

struct traced_pattern {
    const char *text;
    uint32_t matched, followed; /* methods */
    const char *suggestion;     /* near names, when nothing matched, or "" */
};

/* Start with {.catalog = CATALOG}. Item 0 of `methods` is unused, and node 0 is above the roots;
 * both arrays are empty until the first event. Every node comes after its parent. */
struct calls {
    const struct catalog *catalog;
    ARRAY(struct traced_method) methods;
    ARRAY(struct call_node) nodes;
    ARRAY(struct traced_pattern) patterns;

    struct intern texts;
    struct map method_by_text, method_by_frame, pattern_by_text, children;
};

/* Ignores events of other types. */
void calls_add(struct calls *calls, const struct event *event);
/* Orders each node's children by total time, the longest first. */
void calls_sort(struct calls *calls);
/* Forgets the calls, and keeps what is known of the patterns and the methods. */
void calls_clear(struct calls *calls);
void calls_free(struct calls *calls);

/* NULL when it was never heard of. */
const struct traced_method *calls_method(struct calls *calls, const char *name);
/* The duration that `share` of the calls stay within, such as 0.99; 0 without calls. */
uint64_t calls_percentile_ns(const struct call_figures *figures, double share);
/* The least duration that the call at that percentile may have had, so as not to miss it. */
uint64_t calls_percentile_floor_ns(const struct call_figures *figures, double share);
/* Appends a sentence for a pattern that matched nothing; `when` is "" or such as " so far". */
void calls_describe_miss(const struct traced_pattern *pattern, const char *when,
                         struct buffer *out);
