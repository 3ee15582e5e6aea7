#include "agent/recording/budget.h"

#include "base/time.h"

#include <string.h>
#include <sys/param.h>

/* An idle JVM spends little but our own time. It gives no evidence, and must not drive the rates
 * so low that its next burst of work is missed. */
#define LEAST_EVIDENCE_NS (200 * MILLISECOND)
#define LONGEST_PERIOD_NS SECOND
#define MOST_STRETCH 1000.0
/* The aim lies under the budget, and the calm band around it keeps noise from retuning. */
#define AIM 0.75
#define CALM_FROM 0.5
#define CALM_TO 0.95

void budget_count(struct budget *budget, const char *name, uint64_t added)
{
    if (strcmp(name, "cost_ns") == 0)
        budget->cost_ns += added;
    else if (strcmp(name, "process.cpu_ns") == 0)
        budget->process_cpu_ns += added;
}

bool budget_review(struct budget *budget, int64_t share_ppm, bool may_stretch)
{
    if (!share_ppm || budget->process_cpu_ns < LEAST_EVIDENCE_NS)
        return false;
    double used =
        1e6 * (double)budget->cost_ns / (double)budget->process_cpu_ns / (double)share_ppm;
    budget->cost_ns = budget->process_cpu_ns = 0;
    /* The first figures hold the cost of starting, which no rate changes. */
    double step = MIN(MAX(used / AIM, 0.25), budget->warm ? 16 : 4);
    budget->warm = true;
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
