#include "agent/sink/background.h"

#include "base/array.h"
#include "sigsafe/own_thread.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

struct job {
    const char *name;
    void *(*run)(void *);
    void *argument;
};

static void *begin(void *given)
{
    struct job job = *(struct job *)given;
    free(given);
    own_thread_begins(job.name);
    return job.run(job.argument);
}

bool background_start(const char *name, void *(*run)(void *), void *argument, struct error *error)
{
    /* HotSpot faults on purpose, and our own time is sampled as any other. */
    static const int let_through[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,
                                      SIGTRAP, SIGUSR2, SIGPROF, SIGVTALRM};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(let_through); i++)
        sigdelset(&blocked, let_through[i]);
    struct job *job = malloc(sizeof *job);
    if (!job)
        return error_set(error, "cannot start the thread %s: out of memory", name);
    *job = (struct job){name, run, argument};
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int problem = pthread_create(&thread, NULL, begin, job);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (problem) {
        free(job);
        return error_set(error, "cannot start the thread %s: %s", name, strerror(problem));
    }
    pthread_detach(thread);
    return true;
}
