/* Blocking calls that never retry, as much third-party code is written. */
#include <errno.h>
#include <jni.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int await_semaphore(long nanos)
{
    sem_t never;
    struct timespec deadline;
    sem_init(&never, 0, 0);
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + nanos) / 1000000000;
    deadline.tv_nsec = (deadline.tv_nsec + nanos) % 1000000000;
    return sem_timedwait(&never, &deadline) && errno != ETIMEDOUT ? errno : 0;
}

static int await_epoll(int millis)
{
    struct epoll_event event;
    int set = epoll_create1(0), error = epoll_wait(set, &event, 1, millis) ? errno : 0;
    close(set);
    return error;
}

static int await_socket(struct timeval timeout)
{
    int pair[2];
    char byte;
    socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
    setsockopt(pair[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    int error = recv(pair[0], &byte, 1, 0) < 0 && errno != EAGAIN ? errno : 0;
    close(pair[0]);
    close(pair[1]);
    return error;
}

static int await_by_number(long number, int millis)
{
    long result;
    __asm__ volatile("mov %%rbx, %%rax; syscall"
                     : "=&a"(result)
                     : "b"(number), "D"(0L), "S"(0L), "d"((long)millis)
                     : "rcx", "r11", "memory");
    return (int)-result;
}

static int await(const char *call, int millis)
{
    if (strcmp(call, "computed poll") == 0)
        return await_by_number(SYS_poll, millis);
    struct timeval timeout = {.tv_usec = millis * 1000L};
    if (strcmp(call, "poll") == 0)
        return poll(NULL, 0, millis) ? errno : 0;
    if (strcmp(call, "raw poll") == 0)
        return syscall(SYS_poll, NULL, 0, millis) ? errno : 0;
    if (strcmp(call, "select") == 0)
        return select(0, NULL, NULL, NULL, &timeout) ? errno : 0;
    if (strcmp(call, "nanosleep") == 0)
        return nanosleep(&(struct timespec){.tv_nsec = millis * 1000000L}, NULL) ? errno : 0;
    if (strcmp(call, "epoll_wait") == 0)
        return await_epoll(millis);
    return strcmp(call, "recv") == 0 ? await_socket(timeout) : await_semaphore(millis * 1000000L);
}

JNIEXPORT jint JNICALL Java_NativeWaits_await(JNIEnv *env, jclass type, jstring call, jint millis)
{
    (void)type;
    const char *name = (*env)->GetStringUTFChars(env, call, NULL);
    int error = await(name, millis);
    (*env)->ReleaseStringUTFChars(env, call, name);
    return error;
}

static atomic_int wait_is_over;

static void ignore(int signal)
{
    (void)signal;
}

static void *keep_signalling(void *thread)
{
    while (usleep(5000), !wait_is_over)
        pthread_kill(*(pthread_t *)thread, SIGUSR1);
    return NULL;
}

JNIEXPORT jint JNICALL Java_NativeWaits_awaitOwnSignal(JNIEnv *env, jclass type)
{
    (void)env, (void)type;
    pthread_t self = pthread_self(), sender;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore}, NULL);
    pthread_create(&sender, NULL, keep_signalling, &self);
    int error = poll(NULL, 0, -1) ? errno : 0;
    wait_is_over = 1;
    pthread_join(sender, NULL);
    return error;
}
