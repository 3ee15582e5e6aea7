#include "agent/api/periodic.h"

#include "agent/api/machine.h"
#include "agent/jvm/jvm.h"
#include "agent/vitals/vitals.h"
#include "agent/writer/deliver.h"
#include "base/time.h"

#include <dlfcn.h>
#include <sys/param.h>

struct cpu_reading {
    int64_t time_ns, process_ns;
    struct machine_cpu machine;
};

/* These change only with the engine's lock. */
static int64_t period_ns, due_ns;
static int cpu_count;
static struct cpu_reading last;

static struct cpu_reading read_cpu(void)
{
    struct cpu_reading reading = {now_ns(), .process_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID)};
    machine_read_cpu("", &reading.machine);
    return reading;
}

static double share(double part, double whole)
{
    return whole > 0 ? MIN(MAX(part / whole, 0), 1) : 0;
}

static void deliver_cpu_load(void)
{
    struct cpu_reading now = read_cpu();
    double all = (double)now.machine.all_ticks - (double)last.machine.all_ticks;
    double idle = (double)now.machine.idle_ticks - (double)last.machine.idle_ticks;
    double own = share((double)(now.process_ns - last.process_ns),
                       (double)(now.time_ns - last.time_ns) * cpu_count);
    deliver_now(EVENT_CPU_LOAD, (union value[]){{.real = own}, {.real = share(all - idle, all)}});
    last = now;
}

static int64_t poll(int64_t time_ns, enum poll_kind kind)
{
    if (!period_ns || kind != POLL_ROUND)
        return POLL_NO_HURRY;
    if (time_ns < due_ns)
        return due_ns - time_ns;
    struct machine_memory memory;
    if (machine_read_memory("", &memory))
        deliver_now(EVENT_PHYSICAL_MEMORY,
                    (union value[]){{memory.total_bytes}, {memory.used_bytes}});
    deliver_cpu_load();
    _Static_assert(JVM_HEAP_USED == 0 && JVM_HEAP_MAX == 2, "a heap event starts as a jvm event");
    deliver_now(EVENT_HEAP, vitals_read());
    due_ns = MAX(due_ns + period_ns, time_ns + period_ns / 2);
    return due_ns - time_ns;
}

static void configure(JNIEnv *env, const struct options *wanted)
{
    (void)env;
    if (wanted->periodic_ns == period_ns)
        return;
    /* The JVM knows the container's quota. */
    jint (*count_cpus)(void) = dlsym(jvm.library, "JVM_ActiveProcessorCount");
    int count = count_cpus ? count_cpus() : 1;
    engine_lock();
    cpu_count = count;
    period_ns = wanted->periodic_ns;
    last = read_cpu();
    due_ns = last.time_ns + MIN(period_ns, SECOND / 10);
    engine_unlock();
}

const struct source periodic_source = {.configure = configure, .poll = poll};
