#include "agent/threads/news.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/peek.h"
#include "agent/threads/table.h"
#include "base/time.h"
#include "sigsafe/capture.h"
#include "sigsafe/jvm_layout.h"
#include "sigsafe/own_thread.h"

#include <stdlib.h>

static struct __cds_wfcq_head head;
static struct cds_wfcq_tail tail = {&head.node};

/* Callbacks hold it for reading, and never wait for it. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
static _Atomic bool listening;

static struct thread_news *open_news(uint32_t tid)
{
    if (!listening || pthread_rwlock_tryrdlock(&gate))
        return NULL;
    struct thread_news *news = listening ? calloc(1, sizeof *news) : NULL;
    if (!news) {
        pthread_rwlock_unlock(&gate);
        return NULL;
    }
    news->tid = tid;
    news->is_own = is_own_thread;
    news->time_ns = now_ns();
    return news;
}

static void send(struct thread_news *news)
{
    cds_wfcq_enqueue(__cds_wfcq_head_cast(&head), &tail, &news->node);
    pthread_rwlock_unlock(&gate);
}

static void announce(JNIEnv *env, jthread thread, uint32_t tid, bool is_self)
{
    /* These calls can block at a safepoint, so they come before the gate. */
    char *name = jvm_thread_name(env, thread);
    uint64_t java_id = jvm_thread_id(env, thread);
    uintptr_t java_thread = jvm_java_thread(env, thread);
    jweak peer = name ? (*env)->NewWeakGlobalRef(env, thread) : NULL;
    struct thread_news *news = peer ? open_news(tid) : NULL;
    if (!news) {
        free(name);
        if (peer)
            (*env)->DeleteWeakGlobalRef(env, peer);
        return;
    }
    news->name = name;
    news->was_running = !is_self;
    news->java_id = java_id;
    news->java_thread = java_thread;
    news->peer = peer;
    if (is_self && (news->added = table_add(tid)))
        for (const struct source *const *source = sources; *source; source++)
            if ((*source)->thread_starts)
                (*source)->thread_starts(news->added);
    send(news);
}

void JNICALL news_on_start(jvmtiEnv *unused, JNIEnv *env, jthread thread)
{
    (void)unused;
    announce(env, thread, capture_origin().tid, true);
}

void JNICALL news_on_end(jvmtiEnv *unused, JNIEnv *env, jthread thread)
{
    (void)unused, (void)env, (void)thread;
    struct thread_news *news = open_news(capture_origin().tid);
    if (!news)
        return;
    for (const struct source *const *source = sources; *source; source++)
        if ((*source)->thread_ends)
            (*source)->thread_ends();
    news->end_cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    send(news);
}

/* 0 if the thread has ended, even meanwhile. */
static uint32_t tid_of(JNIEnv *env, jthread thread)
{
    uintptr_t java_thread = jvm_java_thread(env, thread), os_thread;
    uint32_t tid;
    bool read = java_thread &&
                peek_now(java_thread + jvm_layout.thread.os_thread, &os_thread, sizeof os_thread) &&
                peek_now(os_thread + jvm_layout.thread.os_thread_id, &tid, sizeof tid);
    return read && jvm_java_thread(env, thread) == java_thread ? tid : 0;
}

static void announce_running_threads(JNIEnv *env)
{
    jint count;
    jthread *running;
    if (!jvm_layout.recognised || (*env)->PushLocalFrame(env, 16) != JNI_OK)
        return;
    if ((*jvm.jvmti)->GetAllThreads(jvm.jvmti, &count, &running) == JVMTI_ERROR_NONE) {
        jvm_expect_locals(env, count);
        for (jint i = 0; i < count; i++) {
            uint32_t tid = tid_of(env, running[i]);
            if (tid)
                announce(env, running[i], tid, false);
        }
        jvm_deallocate(running);
    }
    (*env)->PopLocalFrame(env, NULL);
}

void news_start(JNIEnv *env)
{
    listening = true;
    jvm_set_event(jvm.jvmti, JVMTI_EVENT_THREAD_END, true);
    jvm_set_event(jvm.jvmti, JVMTI_EVENT_THREAD_START, true);
    announce_running_threads(env);
}

void news_stop(void)
{
    listening = false;
    jvm_set_event(jvm.jvmti, JVMTI_EVENT_THREAD_START, false);
    jvm_set_event(jvm.jvmti, JVMTI_EVENT_THREAD_END, false);
    pthread_rwlock_wrlock(&gate);
    pthread_rwlock_unlock(&gate);
}

struct thread_news *news_next(void)
{
    struct cds_wfcq_node *node = __cds_wfcq_dequeue_nonblocking(__cds_wfcq_head_cast(&head), &tail);
    return node && node != CDS_WFCQ_WOULDBLOCK ? caa_container_of(node, struct thread_news, node)
                                               : NULL;
}
