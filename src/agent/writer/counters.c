#include "agent/writer/counters.h"

#include "agent/native/native.h"
#include "agent/writer/deliver.h"
#include "base/time.h"

struct totals {
    uint64_t handler_ns, handler_calls, cost_ns, process_cpu_ns;
};

static _Atomic int64_t added_cost_ns;
static int64_t writer_cpu_ns; /* outlasts a stop, as the thread does */
static struct totals delivered;

void counters_add_cost(int64_t cost_ns)
{
    added_cost_ns += cost_ns;
}

void counters_note_writer(int64_t cpu_ns)
{
    counters_add_cost(cpu_ns - writer_cpu_ns);
    writer_cpu_ns = cpu_ns;
}

static struct totals read_totals(void)
{
    struct totals totals = {.cost_ns = added_cost_ns,
                            .process_cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID)};
    for (uint32_t i = 0; i < capture_state.capture_count; i++) {
        totals.handler_ns += capture_state.captures[i].handler_ns;
        totals.handler_calls += capture_state.captures[i].handler_calls;
        totals.cost_ns += capture_state.captures[i].signal_ns;
    }
    totals.cost_ns += totals.handler_ns + (uint64_t)native_cpu_ns();
    return totals;
}

void counters_start(void)
{
    delivered = read_totals();
}

static void deliver_counter(const char *name, uint64_t added)
{
    if (added)
        deliver_now(EVENT_COUNTER,
                    (union value[]){[COUNTER_NAME].text = name, [COUNTER_ADDED].number = added});
}

void counters_deliver(void)
{
    for (size_t id = 0; id <= EVENT_ID_COUNT; id++) {
        char name[LOSS_NAME_BYTES];
        if (capture_state.lost[id])
            deliver_counter(event_loss_name(id, name), atomic_exchange(&capture_state.lost[id], 0));
    }
    struct totals totals = read_totals();
    deliver_counter("cpu.handler_ns", totals.handler_ns - delivered.handler_ns);
    deliver_counter("cpu.handler_calls", totals.handler_calls - delivered.handler_calls);
    deliver_counter("cost_ns", totals.cost_ns - delivered.cost_ns);
    deliver_counter("process.cpu_ns", totals.process_cpu_ns - delivered.process_cpu_ns);
    delivered = totals;
}
