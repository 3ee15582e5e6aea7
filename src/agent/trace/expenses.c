#include "agent/trace/expenses.h"

#include "agent/source/ticks.h"
#include "agent/trace/nodes.h"
#include "agent/trace/settler.h"
#include "agent/writer/counters.h"
#include "schema/event_types.h"

/* Estimates, from bench/trace.sh. */
enum {
    UNCOUNTED_CALL_NS = 8,
    COUNTED_CALL_NS = 35,
    SYSTEM_CLOCK_EXTRA_NS = 30,
    LEAST_COST_NS = 1000000 /* in a period: a method that costs less is not hot */
};

struct expense {
    uint32_t site;
    uint64_t cost_ns, total_ns;
};

static int dearer_first(const void *left, const void *right)
{
    uint64_t first = ((const struct expense *)left)->cost_ns;
    uint64_t second = ((const struct expense *)right)->cost_ns;
    return (first < second) - (first > second);
}

/* Returns the cost of all. */
static uint64_t add_up(const struct harvest *harvest, struct expense *by_site, uint32_t count)
{
    uint64_t call_ns = COUNTED_CALL_NS + (ticks_are_cycles ? 0 : SYSTEM_CLOCK_EXTRA_NS), all_ns = 0;
    for (uint32_t id = 0; id < harvest->by_node.count; id++) {
        struct tree_node node;
        if (!node_get(id, &node) || (node.label >= LABEL_THROWN && !node_get(node.parent, &node)) ||
            node.label >= count)
            continue;
        by_site[node.label].cost_ns += call_ns * harvest->by_node.items[id].sums.count;
        by_site[node.label].total_ns += harvest->by_node.items[id].sums.total_ns;
    }
    for (uint32_t id = 1; id < count; id++) {
        by_site[id].site = id;
        if (sites[id].uncounted_calls)
            by_site[id].cost_ns +=
                UNCOUNTED_CALL_NS * atomic_exchange(&sites[id].uncounted_calls, 0);
        all_ns += by_site[id].cost_ns;
    }
    return all_ns;
}

static void drop(struct site *site)
{
    sites_lock();
    if (site->has_probes) {
        site->is_dropped = true;
        site_set_state(site, TRACED_DROPPED, "it is too small and too hot for the budget");
        site_update(site);
    }
    sites_unlock();
}

void expenses_review(const struct harvest *harvest, int64_t budget_ppm, int64_t process_cpu_ns)
{
    sites_lock();
    uint32_t count = site_count() + 1;
    sites_unlock();
    struct expense *expenses = calloc(count, sizeof *expenses);
    if (!expenses)
        return;
    uint64_t cost_ns = add_up(harvest, expenses, count);
    counters_add_cost((int64_t)cost_ns);

    /* Half of the budget is left for sampling. */
    double share = (double)budget_ppm / 1e6 / 2, allowed_ns = share * (double)process_cpu_ns;
    if (budget_ppm && (double)cost_ns > allowed_ns) {
        qsort(expenses, count, sizeof *expenses, dearer_first);
        for (uint32_t i = 0; i < count && (double)cost_ns > allowed_ns; i++) {
            if (expenses[i].cost_ns < LEAST_COST_NS ||
                (double)expenses[i].cost_ns <= share * (double)expenses[i].total_ns)
                continue;
            drop(&sites[expenses[i].site]);
            cost_ns -= expenses[i].cost_ns;
        }
        settler_wake();
    }
    free(expenses);
}
