/* -agentpath:libempty.so=MILLISECONDS,FILE
 * The floor for a sampler: interrupts each Java thread by a perf event, or where those are refused
 * by a CPU timer, and only counts the signals. The count is written to FILE at exit. */
#include "base/time.h"

#include <fcntl.h>
#include <jvmti.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int64_t interval_ns;
static char *count_path;
static atomic_ulong signals;
static _Thread_local int event = -1;
static _Thread_local timer_t timer;
static _Thread_local _Bool has_timer;

static void count_signal(int number)
{
    (void)number;
    atomic_fetch_add_explicit(&signals, 1, memory_order_relaxed);
}

static void JNICALL thread_started(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti, (void)jni, (void)thread;
    pid_t tid = (pid_t)syscall(SYS_gettid);
    struct perf_event_attr attributes = {.size = sizeof attributes,
                                         .type = PERF_TYPE_SOFTWARE,
                                         .config = PERF_COUNT_SW_CPU_CLOCK,
                                         .sample_period = interval_ns,
                                         .exclude_kernel = 1};
    event = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (event >= 0) {
        fcntl(event, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_TID, tid});
        fcntl(event, F_SETSIG, SIGPROF);
        fcntl(event, F_SETFL, O_ASYNC);
        return;
    }
    struct sigevent target = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    target._sigev_un._tid = tid;
    struct itimerspec period = {timespec_of(interval_ns), timespec_of(interval_ns)};
    has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &target, &timer) == 0;
    if (has_timer)
        timer_settime(timer, 0, &period, NULL);
}

static void JNICALL thread_ended(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti, (void)jni, (void)thread;
    if (event >= 0)
        close(event);
    if (has_timer)
        timer_delete(timer);
    event = -1;
    has_timer = 0;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)reserved;
    jvmtiEnv *jvmti;
    char *rest = options;
    interval_ns = options ? strtol(options, &rest, 10) * MILLISECOND : 0;
    if (interval_ns <= 0 || *rest != ',' || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_0))
        return JNI_ERR;
    count_path = strdup(rest + 1);

    sigaction(SIGPROF, &(struct sigaction){.sa_handler = count_signal, .sa_flags = SA_RESTART},
              NULL);
    jvmtiEventCallbacks callbacks = {.ThreadStart = thread_started, .ThreadEnd = thread_ended};
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, NULL);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_THREAD_END, NULL);
    return JNI_OK;
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *vm)
{
    (void)vm;
    FILE *out = fopen(count_path, "w");
    if (out) {
        fprintf(out, "%lu\n", atomic_load(&signals));
        fclose(out);
    }
}
