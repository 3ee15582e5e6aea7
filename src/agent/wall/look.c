#include "agent/wall/look.h"

#include "agent/background.h"
#include "agent/cpu/timers.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/vmstructs.h"
#include "agent/resolve/unloading.h"
#include "agent/source/emit.h"
#include "agent/threads/threads.h"
#include "agent/wall/spells.h"
#include "sigsafe/inquiry.h"
#include "sigsafe/labels.h"
#include "sigsafe/virtual_thread.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* For how many periods a thread that has run is watched closely; longer if it has shown that
     * it waits in different places at one depth. */
    ALERT_PERIODS = 3,
    LONG_ALERT_PERIODS = 400,
    /* A waiting thread that has used less than this share of a period was not preempted. */
    BUSY_SHARE = 100
};

struct sighting {
    enum activity activity;
    uintptr_t anchor;
    struct raw_stack stack;
    uint64_t virtual_id;
    uint32_t label_bytes;
    char virtual_name[VIRTUAL_NAME_BYTES], labels[LABELS_COPY_BYTES];
};

static int pending_monitor = ABSENT;

void look_prepare(void)
{
    pending_monitor = vm_offset("JavaThread|Thread", "_current_pending_monitor");
}

/* For code that does not tell the JVM when it waits. */
static bool is_runnable(const struct watched *thread, int64_t cpu_ns, const struct pass *pass)
{
    if (threads_cpu_ns(thread->tid) > cpu_ns)
        return true;
    if (thread->activity > ACTIVITY_RUNNING &&
        BUSY_SHARE * (cpu_ns - thread->cpu_ns) < pass->period_ns)
        return false;
    char status[64];
    const char *name_end =
        threads_read_file(thread->tid, "stat", status, sizeof status) ? strrchr(status, ')') : NULL;
    return name_end && strncmp(name_end, ") R", 3) == 0;
}

static void identify(const struct watched *thread, struct sighting *seen)
{
    seen->virtual_id = virtual_identify(thread->java->address, seen->virtual_name);
    uint64_t java_id = seen->virtual_id ? seen->virtual_id : thread->java->java_id;
    seen->label_bytes =
        capture_state.has_labels ? labels_copy(java_id, thread->tid, seen->labels) : 0;
}

static void sight_java(const struct watched *thread, int64_t cpu_ns, const struct pass *pass,
                       struct sighting *seen)
{
    const struct java_thread *java = thread->java;
    enum thread_place place = pinned_place(java);
    bool wants_monitor = pending_monitor != ABSENT && word_at(java->address, pending_monitor);
    seen->anchor = pinned_anchor(java);
    if (place == PLACE_RUNNING || (place == PLACE_OUTSIDE && is_runnable(thread, cpu_ns, pass)))
        return;
    /* If we are held up, it may go on to other work, and the stack would get that one's labels. */
    static struct sighting after;
    identify(thread, seen);
    if (!pinned_walk(java, pass->words, &seen->stack))
        return;
    identify(thread, &after);
    if (after.virtual_id != seen->virtual_id || after.label_bytes != seen->label_bytes ||
        memcmp(after.labels, seen->labels, seen->label_bytes) != 0)
        return;
    seen->activity = place == PLACE_OUTSIDE ? ACTIVITY_NATIVE_WAIT
                     : wants_monitor        ? ACTIVITY_BLOCKED_ON_MONITOR
                                            : ACTIVITY_BLOCKED_IN_JVM;
}

/* On a JVM of an unknown layout, JVMTI walks the stack. It sends no signal either. */
static void sight_by_jvmti(uint32_t tid, const struct pass *pass, struct sighting *seen)
{
    const struct app_thread *known = threads_find(tid);
    JNIEnv *env = known && known->peer && !unloading_is_urgent() ? jvm_env() : NULL;
    jthread peer = env ? (*env)->NewLocalRef(env, known->peer) : NULL;
    if (!peer)
        return;
    jint state = 0;
    (*jvm.jvmti)->GetThreadState(jvm.jvmti, peer, &state);
    if (state & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER)
        seen->activity = ACTIVITY_BLOCKED_ON_MONITOR;
    else if (!(state & JVMTI_THREAD_STATE_IN_NATIVE))
        seen->activity = ACTIVITY_BLOCKED_IN_JVM;
    seen->stack = emit_stack_by_jvmti(peer, pass->words, 0);
    (*env)->DeleteLocalRef(env, peer);
}

static void sight(struct watched *thread, int64_t cpu_ns, const struct pass *pass,
                  struct sighting *seen)
{
    if (!thread->java)
        thread->java = pinned_find(thread->tid);
    if (thread->java && pin(thread->java, thread->tid)) {
        thread->anchor_field = pinned_anchor_field(thread->java);
        sight_java(thread, cpu_ns, pass, seen);
        unpin(thread->java);
        return;
    }
    thread->java = NULL;
    if (is_runnable(thread, cpu_ns, pass))
        return;
    seen->activity = ACTIVITY_NATIVE_WAIT;
    if (!jvm_layout.recognised)
        sight_by_jvmti(thread->tid, pass, seen);
}

static bool is_same_wait(const struct watched *thread, const struct sighting *seen)
{
    size_t size = seen->stack.count * sizeof *thread->words;
    return seen->activity == thread->activity && seen->virtual_id == thread->virtual_id &&
           seen->stack.count == thread->word_count && seen->label_bytes == thread->label_bytes &&
           (!seen->label_bytes || memcmp(seen->labels, thread->labels, seen->label_bytes) == 0) &&
           (!size || memcmp(seen->stack.words, thread->words, size) == 0);
}

static void forget_stack(struct watched *thread)
{
    free(thread->words);
    free(thread->virtual_name);
    thread->words = NULL;
    free(thread->labels);
    thread->virtual_name = thread->labels = NULL;
    thread->virtual_id = thread->word_count = thread->label_bytes = 0;
}

static void begin_spell(struct watched *thread, const struct sighting *seen,
                        const struct pass *pass)
{
    spell_deliver_wait(thread, pass->first, pass->period_ns);
    forget_stack(thread);
    thread->activity = seen->activity;
    thread->since = pass->first;
    thread->since_ns = pass->time_ns;
    if (seen->activity <= ACTIVITY_RUNNING)
        return;
    size_t size = seen->stack.count * sizeof *thread->words;
    if (size && (thread->words = malloc(size))) {
        memcpy(thread->words, seen->stack.words, size);
        thread->word_count = seen->stack.count;
    }
    if (seen->virtual_id && (thread->virtual_name = strdup(seen->virtual_name)))
        thread->virtual_id = seen->virtual_id;
    if (seen->label_bytes && (thread->labels = malloc(seen->label_bytes))) {
        memcpy(thread->labels, seen->labels, seen->label_bytes);
        thread->label_bytes = seen->label_bytes;
    }
}

static void stay_alert(struct watched *thread, uint64_t until)
{
    if (thread->alert_until < until)
        thread->alert_until = until;
}

static void look_afresh(struct watched *thread, int64_t cpu_ns, const struct pass *pass)
{
    static struct sighting seen;
    seen.activity = cpu_ns < 0 ? ACTIVITY_NONE : ACTIVITY_RUNNING;
    seen.virtual_id = seen.anchor = seen.stack.count = seen.label_bytes = 0;
    thread->gc_count = capture_state.gc_count;
    if (cpu_ns >= 0)
        sight(thread, cpu_ns, pass, &seen);
    else
        thread->java = NULL;
    if (seen.activity <= ACTIVITY_RUNNING)
        seen.virtual_id = seen.stack.count = seen.label_bytes = 0;
    if (thread->activity != ACTIVITY_NONE)
        stay_alert(thread, pass->end + ALERT_PERIODS);
    if (!is_same_wait(thread, &seen)) {
        if (thread->activity > ACTIVITY_RUNNING && seen.anchor == thread->anchor && seen.anchor)
            stay_alert(thread, pass->end + LONG_ALERT_PERIODS);
        begin_spell(thread, &seen, pass);
    }
    thread->anchor = seen.anchor;
    thread->cpu_ns = cpu_ns;
}

void look_at(struct watched *thread, const struct pass *pass)
{
    /* A thread that has had no CPU is doing what it did, even if that is waiting for a CPU. */
    int64_t cpu_ns = threads_cpu_ns(thread->tid);
    if (cpu_ns != thread->cpu_ns && background_is_own(thread->tid)) {
        thread->is_own = true;
        thread->activity = ACTIVITY_NONE;
        thread->owed.count = 0;
    } else if (cpu_ns != thread->cpu_ns) {
        look_afresh(thread, cpu_ns, pass);
    }
    if (thread->activity != ACTIVITY_RUNNING)
        return;
    if (thread->owed.count && thread->owed_until == pass->first)
        thread->owed.items[thread->owed.count - 1].periods += pass->end - pass->first;
    else if (!array_push(&thread->owed,
                         (struct owed_spell){pass->time_ns, pass->end - pass->first}))
        capture_count_lost(&event_types[EVENT_WALL]);
    thread->owed_until = pass->end;
    timers_inquire(&thread->timer, thread->tid, INQUIRY_TAG);
}

void look_forget(struct watched *thread)
{
    forget_stack(thread);
    array_free(&thread->owed);
    timers_delete(&thread->timer);
}
