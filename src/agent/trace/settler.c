#include "agent/trace/settler.h"

#include "agent/background.h"
#include "agent/jvm/jvm.h"
#include "agent/trace/matches.h"
#include "agent/trace/rounds.h"
#include "agent/trace/sites.h"
#include "agent/writer/counters.h"
#include "base/time.h"

#include <pthread.h>

#define LONGEST_WAIT_NS (3 * SECOND)

static const char thread_name[] = "sampler-trace";

static pthread_mutex_t rounds_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool runs_rounds;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static bool is_running;
static uint64_t asked, served;
static int64_t busy_since_ns;

static void run(JNIEnv *jni, uint64_t added_rules, bool to_the_end)
{
    pthread_mutex_lock(&rounds_lock);
    bool is_settler = runs_rounds;
    int64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    runs_rounds = true;
    if (added_rules)
        matches_find(jni, added_rules);
    rounds_run(jni, to_the_end);
    runs_rounds = is_settler;
    counters_add_cost(clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns);
    pthread_mutex_unlock(&rounds_lock);
}

void settler_run(JNIEnv *jni, uint64_t added_rules)
{
    run(jni, added_rules, true);
}

/* It is a Java thread only while it works, which for most patterns is never. */
static void run_attached(void)
{
    JNIEnv *jni = jvm_attach(thread_name);
    if (!jni)
        return;
    run(jni, 0, false);
    (*jvm.vm)->DetachCurrentThread(jvm.vm);
}

static void *serve(void *unused)
{
    (void)unused;
    runs_rounds = true;
    pthread_mutex_lock(&lock);
    while (is_running) {
        if (served == asked) {
            pthread_cond_wait(&changed, &lock);
            continue;
        }
        uint64_t serving = asked;
        busy_since_ns = clock_ns(CLOCK_REALTIME);
        pthread_mutex_unlock(&lock);
        run_attached();
        pthread_mutex_lock(&lock);
        served = serving;
        pthread_cond_broadcast(&changed);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

bool settler_start(void)
{
    struct error error;
    pthread_mutex_lock(&lock);
    if (!is_running)
        is_running = background_start(thread_name, serve, NULL, &error);
    bool started = is_running;
    pthread_mutex_unlock(&lock);
    return started;
}

void settler_stop(void)
{
    pthread_mutex_lock(&lock);
    is_running = false;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    background_await(thread_name);
}

static void ask(bool waits)
{
    pthread_mutex_lock(&lock);
    if (served == asked)
        busy_since_ns = clock_ns(CLOCK_REALTIME);
    uint64_t request = ++asked;
    pthread_cond_broadcast(&changed);
    /* Once a round is overdue, nobody waits for it any more. */
    for (int late = 0; waits && is_running && served < request && !late;) {
        struct timespec deadline = timespec_of(busy_since_ns + LONGEST_WAIT_NS);
        late = pthread_cond_timedwait(&changed, &lock, &deadline);
    }
    pthread_mutex_unlock(&lock);
}

void settler_wake(void)
{
    ask(false);
}

void settler_wait(void)
{
    if (sites_unsettled)
        ask(!runs_rounds);
}
