#include "agent/trace/slow_calls.h"

#include "agent/source/emit.h"
#include "agent/trace/nodes.h"

#include <pthread.h>

struct slowest slowest[SLOWEST_GROUPS + 1] = {{.bar_ns = UINT64_MAX}};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

uint8_t slow_calls_next_group(void)
{
    static uint32_t given;
    return (uint8_t)(1 + given++ % SLOWEST_GROUPS);
}

void slow_calls_begin_period(void)
{
    pthread_mutex_lock(&lock);
    for (struct slowest *group = slowest + 1; group <= slowest + SLOWEST_GROUPS; group++) {
        memset(group->durations_ns, 0, sizeof group->durations_ns);
        group->bar_ns = 0;
    }
    pthread_mutex_unlock(&lock);
}

/* A stack can be taken only now, so a call is kept if it is among the slowest so far. */
static bool is_among_slowest(struct slowest *group, uint64_t duration_ns)
{
    if (duration_ns <= group->bar_ns)
        return false;
    pthread_mutex_lock(&lock);
    uint64_t *kept_ns = group->durations_ns;
    bool passes = duration_ns > group->bar_ns;
    if (passes) {
        size_t at = 0;
        for (; at + 1 < SLOWEST_KEPT && kept_ns[at + 1] < duration_ns; at++)
            kept_ns[at] = kept_ns[at + 1];
        kept_ns[at] = duration_ns;
        /* Without the margin, a queue that grows would have every call kept. */
        group->bar_ns = kept_ns[0] + kept_ns[0] / 32;
    }
    pthread_mutex_unlock(&lock);
    return passes;
}

void slow_call_keep(const struct site *site, uint64_t duration_ns, uint32_t thrown)
{
    struct origin origin = capture_origin();
    origin.time_ns -= (int64_t)duration_ns;
    if (duration_ns >= CALL_SPAN_LEAST_NS)
        emit_values(
            &event_types[EVENT_CALL_SPAN], origin,
            (union value[]){
                [CALL_SPAN_DURATION].number = duration_ns, [CALL_SPAN_METHOD].text = site->title});
    bool among_slowest = is_among_slowest(&slowest[site->slowest_group], duration_ns);
    if (among_slowest || duration_ns >= (uint64_t)site->threshold_ns)
        emit_with_stack(&event_types[EVENT_CALL], origin,
                        (union value[]){[CALL_DURATION].number = duration_ns,
                                        [CALL_METHOD].text = site->title,
                                        [CALL_THREW].text = thrown ? thrown_name(thrown) : "",
                                        [CALL_AMONG_SLOWEST].number = among_slowest},
                        0);
}
