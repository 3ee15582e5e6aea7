#include "selectors.h"

#include "base/quantity.h"
#include "base/time.h"

#include <ctype.h>
#include <string.h>

enum {
    SELECTOR_MAX_BYTES = 4096 /* matching takes time by a glob's length times the name's */
};

enum selector {
    EVENT,
    THREAD,
    INCLUDE,
    EXCLUDE,
    LABEL,
    FROM,
    TO,
    SLOWER_THAN,
    THREADS,
    LINES,
    REVERSE,
    TOTAL,
    SELECTOR_COUNT
};

const struct flag selector_flags[SELECTOR_COUNT + 1] = {
    [EVENT] = {"event", 'e', "EVENT",
               "only this event: cpu, wall, alloc, live, lock, ...; may repeat",
               .choices = "cpu wall alloc live lock gc call"},
    [THREAD] = {"thread", 0, "GLOB", .help = "only threads with a matching name; may repeat"},
    [INCLUDE] = {"include", 0, "GLOB", .help = "only stacks with a matching frame; may repeat"},
    [EXCLUDE] = {"exclude", 0, "GLOB", .help = "no stacks with a matching frame; may repeat"},
    [LABEL] = {"label", 0, "KEY=VALUE",
               .help = "only events with this label, such as endpoint=/pay, host=web-1, pid=4211 "
                       "or state=blocked; may repeat"},
    [FROM] = {"from", 0, "WHEN",
              .help = "start at 10s after the beginning, -10s before the end, 14:30:05 or "
                      "2027-01-31T14:30:05Z"},
    [TO] = {"to", 0, "WHEN", .help = "end there"},
    [SLOWER_THAN] = {"slower-than", 0, "TIME|pNN",
                     "only samples taken during traced calls slower than a time, such as 50ms, or "
                     "than a percentile of their method, such as p99",
                     .choices = "p50 p90 p99 p99.9"},
    [THREADS] = {"threads", .help = "show the thread as the root frame"},
    [LINES] = {"lines", .help = "show line numbers, and keep a method's lines apart"},
    [REVERSE] = {"reverse", .help = "start stacks at the leaf, to see who calls a hot method"},
    [TOTAL] = {"total", .help = "count nanoseconds or bytes instead of intervals"},
};

/* HH:MM[:SS[.FRACTION]]; returns what follows, or NULL. */
static const char *parse_clock(const char *text, int64_t *since_midnight_ns)
{
    struct tm time = {0};
    const char *rest = strptime(text, "%H:%M", &time);
    if (rest && *rest == ':')
        rest = strptime(rest + 1, "%S", &time);
    *since_midnight_ns = ((time.tm_hour * 60LL + time.tm_min) * 60 + time.tm_sec) * SECOND;
    if (rest && *rest == '.')
        for (int64_t unit_ns = SECOND / 10; isdigit((unsigned char)*++rest); unit_ns /= 10)
            *since_midnight_ns += (*rest - '0') * unit_ns;
    return rest;
}

/* ISO 8601; local time unless it names a zone. */
static bool parse_date(const char *text, int64_t *epoch_ns)
{
    struct tm time = {.tm_isdst = -1};
    const char *rest = strptime(text, "%Y-%m-%d", &time);
    int64_t clock_ns = 0;
    if (rest && (*rest == 'T' || *rest == ' '))
        rest = parse_clock(rest + 1, &clock_ns);
    if (!rest)
        return false;
    time.tm_hour = (int)(clock_ns / (3600 * SECOND));
    struct tm zone = {0};
    const char *end = *rest ? strptime(rest, "%z", &zone) : rest;
    int64_t seconds = *rest ? timegm(&time) - zone.tm_gmtoff : mktime(&time);
    return end && !*end && !__builtin_mul_overflow(seconds, SECOND, epoch_ns) &&
           !__builtin_add_overflow(*epoch_ns, clock_ns % (3600 * SECOND), epoch_ns);
}

bool selectors_parse_bound(struct given_flag given, struct time_bound *bound, struct error *error)
{
    const char *text = given.value;
    const char *after_clock = parse_clock(text, &bound->time_ns);
    if (after_clock && !*after_clock)
        bound->anchor = BOUND_TIME_OF_DAY;
    else if (quantity_parse(QUANTITY_TIME, text + (*text == '-' || *text == '+'), &bound->time_ns))
        bound->anchor = *text == '-' ? BOUND_BEFORE_END : BOUND_AFTER_START;
    else if (parse_date(text, &bound->time_ns))
        bound->anchor = BOUND_EPOCH;
    else
        return error_set(
            error,
            "--%s takes a time such as 10s, -10s, 14:30:05 or 2027-01-31T14:30:05Z, not '%s'",
            given.flag->name, text);
    return true;
}

static bool parse_slower_than(struct selection *selection, const char *text, struct error *error)
{
    selection->slow_calls = true;
    selection->slower_than_share = 0;
    if (quantity_parse(QUANTITY_TIME, text, &selection->slower_than_ns))
        return true;
    char *end = NULL;
    double percent = *text == 'p' || *text == 'P' ? strtod(text + 1, &end) : 0;
    if (end && strcmp(text + 1, "999") == 0)
        percent = 99.9;
    selection->slower_than_share = percent / 100;
    return (end && !*end && percent > 0 && percent < 100) ||
           error_set(
               error,
               "--slower-than takes a time such as 50ms or a percentile such as p99, not '%s'",
               text);
}

static bool add_events(struct selection *selection, const char *value, struct error *error)
{
    size_t before = selection->events.count;
    char *rest;
    for (char *name = strtok_r((char *)value, ", ", &rest); name;
         name = strtok_r(NULL, ", ", &rest))
        texts_add(&selection->events, name);
    return selection->events.count > before ||
           error_set(error, "--event needs a name, such as cpu");
}

bool selectors_take(struct selection *selection, struct given_flag given, struct error *error)
{
    struct texts *lists[SELECTOR_COUNT] = {[THREAD] = &selection->threads,
                                           [INCLUDE] = &selection->includes,
                                           [EXCLUDE] = &selection->excludes,
                                           [LABEL] = &selection->labels};
    bool *switches[SELECTOR_COUNT] = {[THREADS] = &selection->thread_roots,
                                      [LINES] = &selection->lines,
                                      [REVERSE] = &selection->reverse,
                                      [TOTAL] = &selection->total};
    size_t selector = 0;
    while (selector < SELECTOR_COUNT && given.flag != &selector_flags[selector])
        selector++;
    if (selector == SELECTOR_COUNT)
        return true;
    if (strlen(given.value) > SELECTOR_MAX_BYTES)
        return error_set(error, "--%s is too long: the limit is %d bytes", given.flag->name,
                         SELECTOR_MAX_BYTES);
    if (selector == EVENT)
        return add_events(selection, given.value, error);
    if (selector == FROM || selector == TO)
        return selectors_parse_bound(given, selector == FROM ? &selection->from : &selection->to,
                                     error);
    if (selector == SLOWER_THAN)
        return parse_slower_than(selection, given.value, error);
    if (selector == LABEL && (!strchr(given.value, '=') || *given.value == '='))
        return error_set(error, "--label takes KEY=VALUE, not '%s'", given.value);
    if (lists[selector])
        texts_add(lists[selector], given.value);
    if (switches[selector])
        *switches[selector] = true;
    return true;
}

bool selectors_check(const struct selection *selection, struct error *error)
{
    struct time_bound from = selection->from;
    struct time_bound to = selection->to;
    /* Times of day may lie on both sides of midnight. */
    if (!from.anchor || from.anchor != to.anchor || from.anchor == BOUND_TIME_OF_DAY)
        return true;
    return (from.anchor == BOUND_BEFORE_END ? from.time_ns > to.time_ns
                                            : from.time_ns < to.time_ns) ||
           error_set(error, "--from must come before --to");
}

bool selectors_check_live(const struct selection *selection, struct error *error)
{
    bool counts_back =
        selection->from.anchor == BOUND_BEFORE_END || selection->to.anchor == BOUND_BEFORE_END;
    return (!selection->slow_calls && !counts_back) ||
           error_set(error, "%s needs a finished recording; make one with sampler record",
                     counts_back ? "a time before the end" : "--slower-than");
}
