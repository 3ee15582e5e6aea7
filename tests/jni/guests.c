/* What third-party native code does inside a JVM, for Guests.java. */
#include "base/time.h"

#include <errno.h>
#include <execinfo.h>
#include <jni.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096,
    LOCKING_BYTES = 3000 /* too large for malloc's lock-free cache */
};

static JavaVM *vm;
static jclass guests;
static atomic_int changed_errnos, is_over;

static void spin(int64_t cpu_ns)
{
    for (int64_t end_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) + cpu_ns;
         clock_ns(CLOCK_THREAD_CPUTIME_ID) < end_ns;) {
        *(volatile int *)&errno = EDOM;
        for (int i = 0; i < 10000; i++)
            if (*(volatile int *)&errno != EDOM)
                changed_errnos++;
    }
}

static void use_malloc(void)
{
    for (int i = 0; i < 1000; i++) {
        void *volatile block = malloc(LOCKING_BYTES + (size_t)i);
        free(block);
    }
}

static int hold_loader(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)library, (void)size, (void)unused;
    spin(50 * MICROSECOND);
    return 1;
}

/* backtrace runs the unwinder that C++ exceptions do, with the same locks. */
static void *visit(void *attaches)
{
    JNIEnv *env = NULL;
    void *frames[16];
    use_malloc();
    if (attaches && (*vm)->AttachCurrentThread(vm, (void **)&env, NULL) == JNI_OK) {
        (*env)->CallStaticVoidMethod(env, guests,
                                     (*env)->GetStaticMethodID(env, guests, "visit", "()V"));
        (*env)->ExceptionCheck(env);
    }
    backtrace(frames, 16);
    dl_iterate_phdr(hold_loader, NULL);
    if (env)
        (*vm)->DetachCurrentThread(vm);
    use_malloc();
    return NULL;
}

JNIEXPORT void JNICALL Java_Guests_sendVisitors(JNIEnv *env, jclass type)
{
    pthread_t threads[2];
    (*env)->GetJavaVM(env, &vm);
    guests = guests ? guests : (*env)->NewGlobalRef(env, type);
    pthread_create(&threads[0], NULL, visit, NULL);
    pthread_create(&threads[1], NULL, visit, vm);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

/* It never enters the JVM, so only a signal handler can bring its thread-local table up to date. */
JNIEXPORT void JNICALL Java_Guests_allocateUntilOver(JNIEnv *env, jclass type)
{
    (void)env, (void)type;
    while (!is_over)
        use_malloc();
}

JNIEXPORT jint JNICALL Java_Guests_finish(JNIEnv *env, jclass type)
{
    (void)env, (void)type;
    is_over = 1;
    spin(30 * MILLISECOND);
    return changed_errnos;
}

static char *guarded;
static struct sigaction displaced;
static atomic_int own_faults;

static void on_fault(int signal, siginfo_t *info, void *context)
{
    if (info->si_addr != guarded) {
        displaced.sa_sigaction(signal, info, context);
        return;
    }
    own_faults++;
    mprotect(guarded, PAGE_BYTES, PROT_READ | PROT_WRITE);
}

/* Takes a fault in a handler of its own, as garbage collectors and crash reporters do. */
JNIEXPORT jint JNICALL Java_Guests_fault(JNIEnv *env, jclass type)
{
    (void)env, (void)type;
    if (!guarded) {
        guarded = mmap(NULL, PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
                  &displaced);
    }
    mprotect(guarded, PAGE_BYTES, PROT_NONE);
    *(volatile char *)guarded = 1;
    return own_faults;
}

/* The child works for a while as a copy of the JVM, then runs the script, or exits without one. */
JNIEXPORT jint JNICALL Java_Guests_fork(JNIEnv *env, jclass type, jstring script)
{
    (void)type;
    const char *text = script ? (*env)->GetStringUTFChars(env, script, NULL) : NULL;
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        spin(5 * MILLISECOND);
        if (text)
            execl("/bin/bash", "bash", "-c", text, NULL);
        _exit(text != NULL);
    }
    if (child > 0)
        waitpid(child, &status, 0);
    if (text)
        (*env)->ReleaseStringUTFChars(env, script, text);
    return status;
}
