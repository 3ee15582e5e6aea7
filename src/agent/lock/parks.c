#include "agent/lock/parks.h"

#include "agent/jvm/jvm.h"
#include "agent/lock/holders.h"
#include "agent/lock/pending.h"
#include "agent/lock/rebind.h"
#include "agent/lock/thread_fields.h"
#include "agent/virtual/mounts.h"
#include "base/array.h"

static void(JNICALL *real_park)(JNIEnv *, jobject, jboolean, jlong);
static void(JNICALL *real_unpark)(JNIEnv *, jobject, jobject);
static jclass synchronizer_class, latch_class, stamped_lock_class;
static jfieldID owner_field;

/* False when the thread waits for nothing in particular, as in a sleep. */
static bool begin(JNIEnv *env, jthread thread, enum wait_way way)
{
    jobject blocker = thread_blocker(env, thread);
    if (!blocker)
        return false;
    struct wait_start start = {way, capture_origin(), thread, blocker, KIND_WAIT, 0, 0};
    bool has_owner = (*env)->IsInstanceOf(env, blocker, synchronizer_class);
    if (has_owner ? !(*env)->IsInstanceOf(env, blocker, latch_class)
                  : (*env)->IsInstanceOf(env, blocker, stamped_lock_class)) {
        jint hash = 0;
        (*jvm.jvmti)->GetObjectHashCode(jvm.jvmti, blocker, &hash);
        start.lock_id = (uint32_t)hash;
        start.kind = KIND_LOCK;
    }
    if (start.kind == KIND_LOCK && has_owner)
        holders_see_owner(env, blocker, owner_field, start.lock_id, start.origin.time_ns);
    pending_begin(env, &start);
    return true;
}

static void JNICALL park(JNIEnv *env, jobject unsafe, jboolean is_absolute, jlong time)
{
    jthread self;
    if (!pending_periods_ns[KIND_LOCK] || (*jvm.jvmti)->GetCurrentThread(jvm.jvmti, &self) ||
        !begin(env, self, WAY_PARK)) {
        real_park(env, unsafe, is_absolute, time);
        return;
    }
    real_park(env, unsafe, is_absolute, time);
    pending_end(env, self, WAY_PARK);
}

static void JNICALL unpark(JNIEnv *env, jobject unsafe, jobject thread)
{
    uint32_t lock_id = pending_periods_ns[KIND_LOCK] && thread
                           ? pending_parked_for(jvm_thread_id(env, thread))
                           : 0;
    if (lock_id)
        holders_see_release(lock_id);
    real_unpark(env, unsafe, thread);
}

static jclass keep_class(JNIEnv *env, const char *name)
{
    jclass type = (*env)->FindClass(env, name);
    (*env)->ExceptionClear(env);
    return (*env)->NewGlobalRef(env, type);
}

static bool learn_classes(JNIEnv *env)
{
    synchronizer_class = keep_class(env, "java/util/concurrent/locks/AbstractOwnableSynchronizer");
    latch_class = keep_class(env, "java/util/concurrent/CountDownLatch$Sync");
    stamped_lock_class = keep_class(env, "java/util/concurrent/locks/StampedLock");
    if (synchronizer_class && latch_class && stamped_lock_class)
        owner_field = (*env)->GetFieldID(env, synchronizer_class, "exclusiveOwnerThread",
                                         "Ljava/lang/Thread;");
    (*env)->ExceptionClear(env);
    return owner_field;
}

bool parks_hook(JNIEnv *env)
{
    static const JNINativeMethod hooks[] = {{"park", "(ZJ)V", park},
                                            {"unpark", "(Ljava/lang/Object;)V", unpark}};
    if (!learn_classes(env))
        return false;
    jclass unsafe =
        (*env)->FindClass(env, jvm.version == 8 ? "sun/misc/Unsafe" : "jdk/internal/misc/Unsafe");
    (*env)->ExceptionClear(env);
    return unsafe && (real_park = rebind_find(env, unsafe, &hooks[0])) &&
           (real_unpark = rebind_find(env, unsafe, &hooks[1])) &&
           rebind(env, unsafe, hooks, COUNT_OF(hooks));
}

static void JNICALL on_unmount(jvmtiEnv *unused, JNIEnv *env, jthread thread)
{
    (void)unused;
    if (pending_periods_ns[KIND_LOCK])
        begin(env, thread, WAY_UNMOUNT);
}

static void JNICALL on_mount(jvmtiEnv *unused, JNIEnv *env, jthread thread)
{
    (void)unused;
    pending_end(env, thread, WAY_UNMOUNT);
    holders_see_resumed(env, thread);
}

void parks_listen(jvmtiEnv *jvmti, bool on)
{
    if (owner_field)
        mounts_listen(jvmti, on ? on_mount : NULL, on ? on_unmount : NULL);
}
