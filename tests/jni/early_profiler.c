/* An agent that takes SIGPROF as it loads. At exit it prints how many of the signals that reached
 * it were its own timer's, and how many were not. */
#include <jni.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/time.h>

static atomic_int own, foreign;

static void count(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)context;
    ++*(info->si_code == SI_KERNEL ? &own : &foreign);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)vm, (void)options, (void)reserved;
    sigaction(SIGPROF,
              &(struct sigaction){.sa_sigaction = count, .sa_flags = SA_SIGINFO | SA_RESTART},
              NULL);
    return setitimer(ITIMER_PROF, &(struct itimerval){{.tv_usec = 10000}, {.tv_usec = 10000}},
                     NULL);
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *vm)
{
    (void)vm;
    fprintf(stderr, "%d %d\n", own, foreign);
}
