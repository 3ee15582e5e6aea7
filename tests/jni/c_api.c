/* Uses sampler/sampler.h from a thread that the JVM does not know. */
#include <jni.h>
#include <pthread.h>
#include <sampler/sampler.h>
#include <stdio.h>
#include <time.h>

static void spin(void)
{
    struct timespec start, now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do {
        for (volatile int i = 0; i < 100000; i++)
            continue;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    } while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 150000000);
}

static void *work(void *unused)
{
    struct sampler_error error = {""};
    if (!sampler_start("depth=x", &error))
        printf("refused: %s\n", error.message);
    uint32_t id = sampler_start("interval=1ms,file=c.smp", &error);
    uint32_t outer = sampler_label("phase", "outer");
    uint32_t inner = sampler_label("phase", "inner");
    spin();
    sampler_unlabel(inner);
    spin();
    sampler_unlabel(outer);
    sampler_unlabel(inner);
    spin();
    bool done =
        id && sampler_dump(SAMPLER_LATEST, "c-part.smp", &error) && sampler_stop(id, &error);
    printf("%s\n", done && !sampler_stop(id, NULL) ? "done" : error.message);
    fflush(stdout);
    return unused;
}

JNIEXPORT void JNICALL Java_ApiFromC_run(JNIEnv *env, jclass type)
{
    (void)env, (void)type;
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
}

JNIEXPORT void JNICALL Java_ApiFromC_label(JNIEnv *env, jclass type)
{
    (void)env, (void)type;
    sampler_label("also", "C");
}
