/* libunwind 1.6 opens a pipe when it is first used, and never closes it. It needs the pipe only to
 * unwind the calling thread, which we never ask for. Closing it behind libunwind's back would leave
 * two stale numbers that another user of the library might read, write and close. So the first
 * call is made where no descriptor can be had: in a child that shares our memory, but has limits of
 * its own. libunwind then opens its pipe if and when somebody needs one. */
#include "agent/native/libunwind_init.h"

#include <libunwind.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum {
    CHILD_STACK_BYTES = 64 * 1024
};

static int init_in_child(void *unused)
{
    (void)unused;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0});
    unw_get_accessors(unw_local_addr_space);
    return 0;
}

static void init_once(void)
{
    static _Alignas(16) char stack[CHILD_STACK_BYTES];
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    /* With no exit signal, the application gets no SIGCHLD, and its wait() does not see the child.
     */
    pid_t child = clone(init_in_child, stack + sizeof stack,
                        CLONE_VM | CLONE_VFORK | CLONE_FILES | CLONE_FS, NULL);
    if (child > 0)
        waitpid(child, NULL, __WALL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void libunwind_init(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_once);
}
