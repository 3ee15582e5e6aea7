/* Profiles with SIGPROF as Go's runtime and gperftools do: it replaces whatever handler is there.
 */
#include <jni.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/time.h>
#include <time.h>

enum {
    PERIOD_US = 10000,
    PROFILING_CLOCK = -8 /* the kernel's encoding: this process, as ITIMER_PROF counts */
};

static atomic_int ticks;
static int64_t started_us;

static int64_t profiling_clock_us(void)
{
    struct timespec time;
    clock_gettime(PROFILING_CLOCK, &time);
    return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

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
    struct timeval period = {.tv_usec = PERIOD_US};
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
    started_us = profiling_clock_us();
}

JNIEXPORT jint JNICALL Java_OtherProfiler_stop(JNIEnv *env, jclass type)
{
    (void)env, (void)type;
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return (jint)((profiling_clock_us() - started_us) / PERIOD_US);
}

JNIEXPORT jint JNICALL Java_OtherProfiler_ticks(JNIEnv *env, jclass type)
{
    (void)env, (void)type;
    return ticks;
}
