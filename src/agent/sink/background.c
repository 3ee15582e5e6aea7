#include "agent/sink/background.h"

#include "base/array.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

bool background_start(const char *name, void *(*run)(void *), void *argument, struct error *error)
{
    /* HotSpot faults on purpose, and our own time is sampled as any other. */
    static const int let_through[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGUSR2, SIGPROF};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(let_through); i++)
        sigdelset(&blocked, let_through[i]);
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int problem = pthread_create(&thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (problem)
        return error_set(error, "cannot start the thread %s: %s", name, strerror(problem));
    pthread_setname_np(thread, name);
    pthread_detach(thread);
    return true;
}
