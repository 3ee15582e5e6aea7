#include "agent/writer/writer.h"

#include "agent/background.h"
#include "agent/jvm/jvm.h"
#include "agent/threads/threads.h"
#include "agent/writer/counters.h"
#include "agent/writer/deliver.h"
#include "sigsafe/futex.h"

#include <semaphore.h>

static const char thread_name[] = "sampler-writer";

/* Each wake-up costs as much as tens of samples. A backlog wakes the writer sooner. */
static const int64_t longest_sleep_ns = 250 * MILLISECOND;

struct start {
    bool (*prepare)(JNIEnv *env, struct error *error);
    struct error *error;
    bool prepared;
    sem_t done;
};

static _Atomic bool stopping;
static int64_t counters_due_ns;

static int64_t sooner(int64_t one_ns, int64_t other_ns)
{
    return one_ns < other_ns ? one_ns : other_ns;
}

int64_t writer_drain(enum poll_kind kind)
{
    threads_take_news();
    deliver_rings();
    for (const struct source *const *source = sources; *source; source++)
        if ((*source)->drain)
            (*source)->drain();
    int64_t time_ns = now_ns(), wanted_ns = longest_sleep_ns;
    threads_poll(time_ns, kind);
    for (const struct source *const *source = sources; *source; source++)
        if ((*source)->poll)
            wanted_ns = sooner(wanted_ns, (*source)->poll(time_ns, kind));
    if (kind != POLL_ROUND || time_ns >= counters_due_ns) {
        counters_due_ns = time_ns + SECOND - longest_sleep_ns;
        counters_deliver();
    }
    deliver_bound_memory();
    return wanted_ns;
}

static void run_rounds(void)
{
    /* The first round waits for a call: the engine is still starting. */
    for (int64_t deadline_ns = INT64_MAX;;) {
        futex_wait_until(&capture_state.writer_called, 0, deadline_ns);
        capture_state.writer_called = 0;
        if (stopping)
            return;
        engine_lock();
        counters_note_writer(clock_ns(CLOCK_THREAD_CPUTIME_ID));
        int64_t wanted_ns = writer_drain(POLL_ROUND);
        deadline_ns = now_ns() + sooner(wanted_ns, deliver_round());
        engine_unlock();
    }
}

static void *run(void *argument)
{
    struct start *start = argument;
    JNIEnv *env = jvm_attach(thread_name);
    bool prepared = env ? start->prepare(env, start->error)
                        : error_set(start->error, "the JVM would not accept another thread");
    start->prepared = prepared;
    sem_post(&start->done);
    if (prepared)
        run_rounds();
    if (env)
        (*jvm.vm)->DetachCurrentThread(jvm.vm);
    return NULL;
}

bool writer_start(bool (*prepare)(JNIEnv *env, struct error *error), struct error *error)
{
    static struct start start;
    start = (struct start){.prepare = prepare, .error = error};
    sem_init(&start.done, 0, 0);
    stopping = false;
    capture_state.writer_called = 0;
    if (!background_start(thread_name, run, &start, error))
        return false;
    while (sem_wait(&start.done))
        continue;
    if (!start.prepared)
        background_await(thread_name);
    return start.prepared;
}

void writer_stop(void)
{
    stopping = true;
    capture_call_writer();
    background_await(thread_name);
}
