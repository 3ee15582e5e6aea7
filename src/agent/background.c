#include "agent/background.h"

#include "base/array.h"
#include "sigsafe/own_thread.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* A job may begin while the last is still ending. Further threads end with their jobs. */
    KEPT_PER_NAME = 2
};

struct worker {
    const char *name;
    void *(*run)(void *); /* NULL while it is parked */
    void *argument;
    bool is_kept;
    uint32_t tid; /* 0 until it has begun */
    pthread_cond_t has_job;
    struct worker *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t job_ended = PTHREAD_COND_INITIALIZER;
static struct worker *workers; /* oldest first */

/* The link to that worker; for NULL, the end of the list. */
static struct worker **link_to(const struct worker *worker)
{
    struct worker **link = &workers;
    while (*link != worker)
        link = &(*link)->next;
    return link;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    pthread_mutex_lock(&lock);
    worker->tid = (uint32_t)syscall(SYS_gettid);
    do {
        while (!worker->run)
            pthread_cond_wait(&worker->has_job, &lock);
        pthread_mutex_unlock(&lock);
        own_thread_begins(worker->name);
        worker->run(worker->argument);
        pthread_setname_np(pthread_self(), "sampler-parked");
        pthread_mutex_lock(&lock);
        worker->run = NULL;
        pthread_cond_broadcast(&job_ended);
    } while (worker->is_kept);
    *link_to(worker) = worker->next;
    pthread_mutex_unlock(&lock);
    free(worker);
    return NULL;
}

static int create_thread(struct worker *worker)
{
    /* HotSpot faults on purpose. The last four are those that may take samples: our own time is
     * sampled as any other, and the writer tries the signal on itself. */
    static const int let_through[] = {SIGSEGV, SIGBUS,  SIGFPE,    SIGILL,    SIGTRAP,
                                      SIGUSR2, SIGPROF, SIGVTALRM, SIGSTKFLT, SIGPWR};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(let_through); i++)
        sigdelset(&blocked, let_through[i]);
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int problem = pthread_create(&thread, NULL, work, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!problem)
        pthread_detach(thread);
    return problem;
}

static struct worker *add_worker(const char *name, bool is_kept, struct error *error)
{
    struct worker *worker = malloc(sizeof *worker);
    if (worker)
        *worker = (struct worker){name, .is_kept = is_kept, .has_job = PTHREAD_COND_INITIALIZER};
    int problem = worker ? create_thread(worker) : ENOMEM;
    if (!problem)
        return *link_to(NULL) = worker;
    free(worker);
    error_set(error, "cannot start the thread %s: %s", name, strerror(problem));
    return NULL;
}

bool background_start(const char *name, void *(*run)(void *), void *argument, struct error *error)
{
    pthread_mutex_lock(&lock);
    struct worker *worker = workers;
    unsigned busy = 0;
    for (; worker && (worker->run || strcmp(worker->name, name) != 0); worker = worker->next)
        busy += strcmp(worker->name, name) == 0;
    if (!worker)
        worker = add_worker(name, busy < KEPT_PER_NAME, error);
    if (worker) {
        worker->run = run;
        worker->argument = argument;
        pthread_cond_signal(&worker->has_job);
    }
    pthread_mutex_unlock(&lock);
    return worker;
}

static bool is_running(const char *name)
{
    for (const struct worker *worker = workers; worker; worker = worker->next)
        if (worker->run && strcmp(worker->name, name) == 0)
            return true;
    return false;
}

bool background_is_own(uint32_t tid)
{
    pthread_mutex_lock(&lock);
    const struct worker *worker = workers;
    while (worker && worker->tid != tid)
        worker = worker->next;
    pthread_mutex_unlock(&lock);
    return worker;
}

void background_await(const char *name)
{
    pthread_mutex_lock(&lock);
    while (is_running(name))
        pthread_cond_wait(&job_ended, &lock);
    pthread_mutex_unlock(&lock);
}
