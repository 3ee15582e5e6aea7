#include "agent/trace/settler.h"

#include "agent/jvm/jvm.h"
#include "agent/trace/rounds.h"
#include "agent/trace/sites.h"
#include "agent/writer/counters.h"
#include "base/time.h"

#include <pthread.h>

#define LONGEST_WAIT_NS (3 * SECOND)

static pthread_mutex_t rounds_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool runs_rounds;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_t thread;
static bool is_running, is_asked;
static struct timespec deadline;

void settler_run(JNIEnv *jni, uint64_t added_rules)
{
    pthread_mutex_lock(&rounds_lock);
    bool is_settler = runs_rounds;
    int64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    runs_rounds = true;
    if (added_rules)
        rounds_find_matches(jni, added_rules);
    rounds_run(jni);
    runs_rounds = is_settler;
    counters_add_cost(clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns);
    pthread_mutex_unlock(&rounds_lock);
}

/* It is a Java thread only while it works, which for most patterns is never. */
static bool run_attached(void)
{
    JNIEnv *jni = jvm_attach("sampler-trace");
    if (!jni)
        return false;
    settler_run(jni, 0);
    (*jvm.vm)->DetachCurrentThread(jvm.vm);
    return true;
}

static void *serve(void *unused)
{
    (void)unused;
    pthread_setname_np(pthread_self(), "sampler-trace");
    runs_rounds = true;
    pthread_mutex_lock(&lock);
    while (is_running) {
        if (!is_asked) {
            pthread_cond_wait(&changed, &lock);
            continue;
        }
        pthread_mutex_unlock(&lock);
        bool ran = run_attached();
        pthread_mutex_lock(&lock);
        is_asked = ran && sites_unsettled;
        pthread_cond_broadcast(&changed);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

bool settler_start(void)
{
    pthread_mutex_lock(&lock);
    if (!is_running)
        is_running = pthread_create(&thread, NULL, serve, NULL) == 0;
    bool started = is_running;
    pthread_mutex_unlock(&lock);
    return started;
}

void settler_stop(void)
{
    pthread_mutex_lock(&lock);
    bool was_running = is_running;
    is_running = is_asked = false;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    if (was_running)
        pthread_join(thread, NULL);
}

static void ask(bool waits)
{
    pthread_mutex_lock(&lock);
    if (is_running && !is_asked) {
        is_asked = true;
        deadline = timespec_of(clock_ns(CLOCK_REALTIME) + LONGEST_WAIT_NS);
        pthread_cond_broadcast(&changed);
    }
    while (waits && is_running && is_asked && !pthread_cond_timedwait(&changed, &lock, &deadline))
        ;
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
