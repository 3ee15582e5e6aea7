#include "agent/virtual/repair.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/klass.h"
#include "agent/jvm/vmstructs.h"
#include "agent/threads/threads.h"
#include "base/time.h"
#include "sigsafe/virtual_thread.h"

#include <stdatomic.h>

#define CHUNK "Ljdk/internal/vm/StackChunk;"
#define TASK "java/lang/VirtualThread$VThreadContinuation$1"

enum {
    MAX_CHUNKS = 256
};

static const int64_t least_gap_ns = 5 * MILLISECOND;

static _Atomic bool is_needed;
static jfieldID continuation_field, tail, parent, task, thread_field, name, value;
static jclass task_class; /* NULL where a virtual thread's task is of another class */
static int64_t repaired_ns;

static jclass class_named(JNIEnv *env, const char *class_name)
{
    jclass type = (*env)->FindClass(env, class_name);
    (*env)->ExceptionClear(env);
    return type;
}

static jfieldID field(JNIEnv *env, jclass type, const char *field_name, const char *descriptor)
{
    jfieldID id = type ? (*env)->GetFieldID(env, type, field_name, descriptor) : NULL;
    (*env)->ExceptionClear(env);
    return id;
}

void repair_learn(JNIEnv *env, jclass virtual_thread, jclass continuation)
{
    if (!vm_flag_is_set("UseZGC"))
        return;
    continuation_field =
        field(env, class_named(env, "java/lang/Thread"), "cont", "Ljdk/internal/vm/Continuation;");
    tail = field(env, continuation, "tail", CHUNK);
    parent = field(env, class_named(env, "jdk/internal/vm/StackChunk"), "parent", CHUNK);
    task = field(env, continuation, "target", "Ljava/lang/Runnable;");
    name = field(env, virtual_thread, "name", "Ljava/lang/String;");
    value = field(env, class_named(env, "java/lang/String"), "value", "[B");
    jclass type = class_named(env, TASK);
    thread_field = field(env, type, "val$vthread", "Ljava/lang/VirtualThread;");
    if (task && thread_field && (task_class = (*env)->NewGlobalRef(env, type))) {
        virtual_layout.thread.task = klass_offset_of(task);
        virtual_layout.thread.of_task = klass_offset_of(thread_field);
    }
    virtual_layout.repairs = is_needed = true;
}

/* Takes over the local reference. */
static jobject follow(JNIEnv *env, jobject object, jfieldID id)
{
    jobject next = object && id ? (*env)->GetObjectField(env, object, id) : NULL;
    (*env)->DeleteLocalRef(env, object);
    return next;
}

static void repair(JNIEnv *env, jweak carrier)
{
    jobject continuation = follow(env, (*env)->NewLocalRef(env, carrier), continuation_field);
    jobject chunk = follow(env, (*env)->NewLocalRef(env, continuation), tail);
    for (int i = 0; chunk && i < MAX_CHUNKS; i++)
        chunk = follow(env, chunk, parent);
    jobject runnable = follow(env, continuation, task);
    if (runnable && task_class && (*env)->IsInstanceOf(env, runnable, task_class))
        follow(env, follow(env, follow(env, runnable, thread_field), name), value);
}

int64_t repair_poll(int64_t now_ns)
{
    JNIEnv *env = is_needed ? jvm_env() : NULL;
    if (!env)
        return POLL_NO_HURRY;
    if (now_ns - repaired_ns < least_gap_ns)
        return least_gap_ns;
    for (int i = 0; i < STALE_CARRIERS; i++) {
        uint32_t tid = atomic_exchange(&virtual_stale_carriers[i], 0);
        const struct app_thread *carrier = tid ? threads_find(tid) : NULL;
        if (carrier && carrier->peer && (*env)->PushLocalFrame(env, 8) == JNI_OK) {
            repair(env, carrier->peer);
            (*env)->PopLocalFrame(env, NULL);
            repaired_ns = now_ns;
        }
    }
    (*env)->ExceptionClear(env);
    virtual_layout.repairs = repaired_ns != now_ns;
    return repaired_ns == now_ns ? least_gap_ns : POLL_NO_HURRY;
}
