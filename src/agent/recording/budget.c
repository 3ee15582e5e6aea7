#include "agent/recording/budget.h"

#include "base/time.h"

#include <string.h>
#include <sys/param.h>

/* An idle JVM spends little but our own time. That must not drive the rates so low that its next
 * burst of work is missed, so it counts as using one part in this many of a core. */
#define IDLE_PARTS 10
#define LEAST_EVIDENCE_NS (150 * MILLISECOND)
#define YOUTH_NS (2 * SECOND)
#define LONGEST_PERIOD_NS SECOND
#define MOST_STRETCH 1000.0
/* The aim lies under the budget, and the calm band around it keeps noise from retuning. */
#define AIM 0.75
#define CALM_FROM 0.5
#define CALM_TO 0.95

void budget_begin(struct budget *budget, int64_t share_ppm, int64_t now_ns)
{
    *budget =
        (struct budget){share_ppm, .begun_ns = now_ns, .counted_ns = now_ns, .reviewed_ns = now_ns};
}

bool budget_wants_counters(struct budget *budget, int64_t now_ns)
{
    if (!budget->share_ppm || now_ns - budget->begun_ns > YOUTH_NS ||
        now_ns - budget->counted_ns < LEAST_EVIDENCE_NS)
        return false;
    budget->counted_ns = now_ns;
    return true;
}

void budget_count(struct budget *budget, const char *name, uint64_t added)
{
    if (strcmp(name, "cost_ns") == 0)
        budget->cost_ns += added;
    else if (strcmp(name, "process.cpu_ns") == 0)
        budget->process_cpu_ns += added;
}

bool budget_review(struct budget *budget, int64_t now_ns, bool may_stretch)
{
    int64_t cpu_ns =
        MAX((int64_t)budget->process_cpu_ns, (now_ns - budget->reviewed_ns) / IDLE_PARTS);
    if (!budget->share_ppm || cpu_ns < LEAST_EVIDENCE_NS)
        return false;
    double used = 1e6 * (double)budget->cost_ns / (double)cpu_ns / (double)budget->share_ppm;
    /* The first figures hold the cost of starting, which no rate changes. */
    bool is_first = budget->reviewed_ns == budget->begun_ns;
    double step = MIN(MAX(used / AIM, 0.25), is_first ? 4 : 16);
    budget->cost_ns = budget->process_cpu_ns = 0;
    budget->reviewed_ns = now_ns;
    if (used >= CALM_FROM && (used <= CALM_TO || !may_stretch))
        return false;
    double stretch = MIN((double)(STRETCH_ONE + budget->extra) * step, MOST_STRETCH * STRETCH_ONE);
    int64_t before = budget->extra;
    budget->extra = MAX((int64_t)stretch - STRETCH_ONE, 0);
    return budget->extra != before;
}

void budget_apply(const struct budget *budget, struct options *options)
{
    for (const struct option_type *type = option_types; type->name; type++) {
        if (!option_is_period(type))
            continue;
        int64_t *period = option_field(type, options);
        int64_t most = type->kind == OPTION_TIME ? LONGEST_PERIOD_NS : INT32_MAX;
        if (*period < most)
            *period = MIN(*period * (STRETCH_ONE + budget->extra) / STRETCH_ONE, most);
    }
}
