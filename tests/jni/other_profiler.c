/* Profiles with SIGPROF as Go's runtime and gperftools do: it replaces whatever handler is there.
 */
#include <jni.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>

static atomic_int ticks;

static void count(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)context;
    ticks += info->si_code == SI_KERNEL;
}

JNIEXPORT void JNICALL Java_OtherProfiler_start(JNIEnv *env, jclass type)
{
    (void)env, (void)type;
    sigaction(SIGPROF,
              &(struct sigaction){.sa_sigaction = count, .sa_flags = SA_SIGINFO | SA_RESTART},
              NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){{.tv_usec = 10000}, {.tv_usec = 10000}}, NULL);
}

JNIEXPORT jint JNICALL Java_OtherProfiler_ticks(JNIEnv *env, jclass type)
{
    (void)env, (void)type;
    return ticks;
}
