/* Runs builds of frameless.h for NativeFrames.java. */
#include <dlfcn.h>
#include <jni.h>
#include <time.h>

static jlong cpu_micros(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

/* shop::Cart::total(long) const */
__attribute__((noinline, used)) static void total(void (*work)(int),
                                                  jlong micros) __asm__("_ZNK4shop4Cart5totalEl");

static void total(void (*work)(int), jlong micros)
{
    for (jlong end = cpu_micros() + micros; cpu_micros() < end;)
        work(500);
}

JNIEXPORT jlong JNICALL Java_NativeFrames_open(JNIEnv *env, jclass class, jstring path)
{
    (void)class;
    const char *text = (*env)->GetStringUTFChars(env, path, NULL);
    void *library = dlopen(text, RTLD_NOW);
    (*env)->ReleaseStringUTFChars(env, path, text);
    if (!library)
        (*env)->FatalError(env, dlerror());
    return (jlong)library;
}

JNIEXPORT void JNICALL Java_NativeFrames_close(JNIEnv *env, jclass class, jlong library)
{
    (void)env;
    (void)class;
    dlclose((void *)library);
}

JNIEXPORT void JNICALL Java_NativeFrames_work(JNIEnv *env, jclass class, jlong library,
                                              jlong micros)
{
    (void)env;
    (void)class;
    total(dlsym((void *)library, "frameless_work"), micros);
}

static JNIEnv *upcall_env;
static jclass upcall_class;

static void upcall(void)
{
    JNIEnv *env = upcall_env;
    jmethodID method = (*env)->GetStaticMethodID(env, upcall_class, "calledBack", "()V");
    (*env)->CallStaticVoidMethod(env, upcall_class, method);
}

JNIEXPORT void JNICALL Java_NativeFrames_callBack(JNIEnv *env, jclass class, jlong library)
{
    upcall_env = env;
    upcall_class = class;
    void (*call)(void (*leaf)(void)) = dlsym((void *)library, "frameless_call");
    call(upcall);
}
