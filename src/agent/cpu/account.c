#include "agent/cpu/account.h"

#include "agent/writer/deliver.h"
#include "sigsafe/raw_frame.h"

enum {
    /* In hits. A thread that works in bursts is hit by chance, so it is usually owed a few. */
    RUNNING_SLACK = 16,
    SETTLING_SLACK = 2
};

/* How far the process's CPU clock is accounted for, leaving out the threads still followed. */
static int64_t process_accounted_ns;

void account_open(void)
{
    process_accounted_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

/* Returns what it delivered: whole intervals. */
static int64_t deliver_unsampled(uint32_t tid, int64_t cpu_ns)
{
    cpu_ns -= cpu_ns % clock_settings.interval_ns;
    if (cpu_ns <= 0)
        return 0;
    uint64_t marker = raw_frame(RAW_MARKER, RAW_UNSAMPLED);
    struct record record = {
        &event_types[EVENT_CPU], {now_ns(), .tid = tid}, .gc_count = capture_state.gc_count};
    deliver_raw(
        &record,
        (union value[]){
            [SAMPLE_STACK].raw_stack = {&marker, 1}, [SAMPLE_WEIGHT].number = (uint64_t)cpu_ns});
    return cpu_ns;
}

void account_write_off(struct cpu_thread *thread)
{
    thread->clock->accounted_ns +=
        deliver_unsampled(thread->tid, thread->polled.cpu_ns - thread->clock->accounted_ns);
}

void account_check(struct cpu_thread *thread, bool settle)
{
    const struct thread_clock *clock = thread->clock;
    int64_t hit_ns = clock_settings.interval_ns;
    if (clock->kind != CLOCK_KIND_WALL && hit_ns < clock_settings.tick_ns)
        hit_ns = clock_settings.tick_ns;
    int64_t slack_ns = (settle ? SETTLING_SLACK : RUNNING_SLACK) * hit_ns;
    /* A young thread's samples never stand for more than it ran, so chance evens nothing out. */
    int64_t lifetime_ns = thread->polled.cpu_ns - clock->first_cpu_ns;
    if (settle && hit_ns > clock_settings.interval_ns && lifetime_ns < slack_ns)
        slack_ns = 0;
    if (thread->polled.cpu_ns - clock->accounted_ns > slack_ns)
        account_write_off(thread);
}

void account_close_thread(struct cpu_thread *thread)
{
    account_check(thread, true);
    process_accounted_ns += thread->clock->accounted_ns - thread->clock->first_cpu_ns;
}

void account_check_process(int64_t process_cpu_ns, int64_t followed_ns)
{
    process_accounted_ns +=
        deliver_unsampled(0, process_cpu_ns - followed_ns - process_accounted_ns);
}
