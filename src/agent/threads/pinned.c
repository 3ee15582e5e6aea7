#include "agent/threads/pinned.h"

#include "agent/cpu/timers.h"
#include "agent/jvm/jvm.h"
#include "base/array.h"
#include "base/map.h"
#include "base/pages.h"
#include "sigsafe/capture.h"
#include "sigsafe/jvm_layout.h"
#include "sigsafe/raw_frame.h"
#include "sigsafe/walk.h"

#include <unistd.h>

enum {
    MAX_THREADS = 1 << 17,
    /* HotSpot's JavaThreadState */
    STATE_IN_NATIVE = 4,
    STATE_IN_VM = 6,
    STATE_BLOCKED = 10
};

static struct java_thread *slots;
static _Atomic uint32_t slots_used;
static jvmtiEnv *jvmti;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int users;
static struct map slot_numbers; /* by tid, from 1 */
static ARRAY(uint32_t) vacant;

static void add(uint32_t tid, uintptr_t address, uint64_t java_id)
{
    uint32_t number = vacant.count ? vacant.items[vacant.count - 1] : slots_used + 1;
    if (!users || !address || number > MAX_THREADS || map_get(&slot_numbers, tid) ||
        !map_put(&slot_numbers, tid, number))
        return;
    struct java_thread *thread = &slots[number - 1];
    thread->tid = tid;
    thread->address = address;
    thread->java_id = java_id;
    thread->timer = NO_TIMER;
    thread->pins |= PINNED_ALIVE;
    if (vacant.count)
        vacant.count--;
    else
        slots_used++;
}

static void retire(struct java_thread *thread)
{
    if (!(atomic_fetch_and(&thread->pins, ~(uint32_t)PINNED_ALIVE) & PINNED_ALIVE))
        return;
    while (thread->pins)
        usleep(20);
    timers_delete(&thread->timer);
}

static void JNICALL on_start(jvmtiEnv *unused, JNIEnv *env, jthread thread)
{
    (void)unused;
    uint64_t java_id = jvm_thread_id(env, thread);
    uintptr_t address = jvm_java_thread(env, thread);
    pthread_mutex_lock(&lock);
    add(capture_origin().tid, address, java_id);
    pthread_mutex_unlock(&lock);
}

static void JNICALL on_end(jvmtiEnv *unused, JNIEnv *env, jthread thread)
{
    (void)unused, (void)env, (void)thread;
    uint32_t tid = capture_origin().tid;
    pthread_mutex_lock(&lock);
    uint32_t number = map_get(&slot_numbers, tid);
    if (number) {
        retire(&slots[number - 1]);
        map_remove(&slot_numbers, tid);
        (void)array_push(&vacant, number);
    }
    pthread_mutex_unlock(&lock);
}

/* The list is made at a safepoint, by which a thread that ended too early for our callback is
 * marked as exiting, and left out. One that ends later waits for the lock. */
static void add_running_threads(JNIEnv *env)
{
    jint count;
    jvmtiStackInfo *running;
    if ((*env)->PushLocalFrame(env, 16) != JNI_OK)
        return;
    if ((*jvmti)->GetAllStackTraces(jvmti, 0, &running, &count) == JVMTI_ERROR_NONE) {
        jvm_expect_locals(env, count);
        for (jint i = 0; i < count; i++) {
            uintptr_t address = jvm_java_thread(env, running[i].thread);
            uintptr_t native = address ? word_at(address, jvm_layout.thread.os_thread) : 0;
            if (native)
                add((uint32_t)int_at(native, jvm_layout.thread.os_thread_id), address,
                    jvm_thread_id(env, running[i].thread));
        }
        jvm_deallocate(running);
    }
    (*env)->PopLocalFrame(env, NULL);
}

static bool listen(bool on)
{
    return jvm_set_event(jvmti, JVMTI_EVENT_THREAD_END, on) &&
           jvm_set_event(jvmti, JVMTI_EVENT_THREAD_START, on);
}

void pinned_open(JNIEnv *env)
{
    if (!jvm_layout.recognised ||
        !(slots || (slots = pages_reserve(MAX_THREADS * sizeof *slots))) ||
        !(jvmti || (jvmti = jvm_new_jvmti())))
        return;
    pthread_mutex_lock(&lock);
    if (!users++) {
        jvmtiEventCallbacks callbacks = {.ThreadStart = on_start, .ThreadEnd = on_end};
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
        if (listen(true))
            add_running_threads(env);
    }
    pthread_mutex_unlock(&lock);
}

void pinned_close(void)
{
    pthread_mutex_lock(&lock);
    if (users && !--users) {
        for (; slots_used; slots_used--)
            retire(&slots[slots_used - 1]);
        map_free(&slot_numbers);
        array_free(&vacant);
        listen(false);
    }
    pthread_mutex_unlock(&lock);
}

uint32_t pinned_count(void)
{
    return slots_used;
}

struct java_thread *pinned_find(uint32_t tid)
{
    pthread_mutex_lock(&lock);
    uint32_t number = map_get(&slot_numbers, tid);
    pthread_mutex_unlock(&lock);
    return number ? &slots[number - 1] : NULL;
}

bool pin(struct java_thread *thread, uint32_t tid)
{
    if (thread->pins++ & PINNED_ALIVE && thread->tid == tid)
        return true;
    unpin(thread);
    return false;
}

void unpin(struct java_thread *thread)
{
    thread->pins--;
}

void pin_all(void)
{
    pthread_mutex_lock(&lock);
}

void unpin_all(void)
{
    pthread_mutex_unlock(&lock);
}

struct java_thread *pin_known(uintptr_t address, uint64_t java_id)
{
    for (uint32_t i = 0, used = slots_used; i < used; i++) {
        struct java_thread *thread = &slots[i];
        uint32_t tid = thread->tid;
        if ((address ? thread->address == address : thread->java_id == java_id) && pin(thread, tid))
            return thread;
    }
    return NULL;
}

struct java_thread *pin_matching(bool (*matches)(const void *key, uintptr_t address),
                                 const void *key)
{
    for (uint32_t i = 0, used = slots_used; i < used; i++) {
        if (!pin(&slots[i], slots[i].tid))
            continue;
        if (matches(key, slots[i].address))
            return &slots[i];
        unpin(&slots[i]);
    }
    return NULL;
}

enum thread_place pinned_place(const struct java_thread *thread)
{
    int state = int_at(thread->address, jvm_layout.thread.state);
    if (state == STATE_BLOCKED)
        return PLACE_BLOCKED;
    return state == STATE_IN_NATIVE || state == STATE_IN_VM ? PLACE_OUTSIDE : PLACE_RUNNING;
}

const volatile uintptr_t *pinned_anchor_field(const struct java_thread *thread)
{
    return (const uintptr_t *)(thread->address + jvm_layout.thread.anchor + jvm_layout.anchor.sp);
}

uintptr_t pinned_anchor(const struct java_thread *thread)
{
    return *pinned_anchor_field(thread);
}

bool pinned_walk(const struct java_thread *thread, uint64_t *words, struct raw_stack *stack)
{
    uintptr_t anchor = pinned_anchor(thread);
    if (pinned_place(thread) == PLACE_RUNNING)
        return false;
    *stack = walk_from_anchor(thread->address, words, capture_state.depth);
    for (; stack->count && raw_tag_of(*stack->words) == RAW_STUB; stack->count--)
        stack->words++;
    return pinned_place(thread) != PLACE_RUNNING && pinned_anchor(thread) == anchor;
}

void pinned_inquire(struct java_thread *thread, uint64_t inquiry)
{
    if (atomic_flag_test_and_set(&thread->is_inquiring))
        return;
    if (thread->inquiry != inquiry)
        timers_delete(&thread->timer);
    thread->inquiry = inquiry;
    timers_inquire(&thread->timer, thread->tid, inquiry);
    atomic_flag_clear(&thread->is_inquiring);
}
