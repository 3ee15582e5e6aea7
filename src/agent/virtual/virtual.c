#include "agent/virtual/virtual.h"

#include "agent/engine.h"
#include "agent/jvm/jvm.h"
#include "agent/resolve/unloading.h"
#include "agent/virtual/learn.h"
#include "agent/virtual/repair.h"
#include "agent/vitals/pauses.h"
#include "agent/writer/deliver.h"
#include "base/map.h"
#include "base/mutf8.h"
#include "base/time.h"
#include "sigsafe/virtual_thread.h"

#include <dlfcn.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static jclass thread_class, continuation_class;
static _Atomic bool is_waiting;
static struct buffer name_text;
/* By thread id, the last entry in the catalog, for when a collection has moved the name. */
static struct map named;
static uint32_t named_generation;

/* FindClass would initialise the class. */
static jclass find_boot_class(JNIEnv *env, const char *name)
{
    jclass (*find)(JNIEnv *, const char *) = dlsym(jvm.library, "JVM_FindClassFromBootLoader");
    jclass local = find ? find(env, name) : NULL;
    (*env)->ExceptionClear(env);
    jclass global = (*env)->NewGlobalRef(env, local);
    (*env)->DeleteLocalRef(env, local);
    return global;
}

static bool is_initialised(jclass type)
{
    jint status = 0;
    (*jvm.jvmti)->GetClassStatus(jvm.jvmti, type, &status);
    return status & JVMTI_CLASS_STATUS_INITIALIZED;
}

static void learn_if_used(void)
{
    JNIEnv *env = is_waiting ? jvm_env() : NULL;
    if (!env || !is_initialised(thread_class) || !is_initialised(continuation_class))
        return;
    /* A second carrier waits here, so that it runs nothing that could not be named. */
    pthread_mutex_lock(&lock);
    if (is_waiting)
        virtual_learn(env, thread_class, continuation_class);
    is_waiting = false;
    pthread_mutex_unlock(&lock);
}

static void configure(JNIEnv *env, const struct options *wanted)
{
    if (jvm.version < 21 || !jvm_layout.recognised || !wanted->depth)
        return;
    if (!thread_class) {
        thread_class = find_boot_class(env, "java/lang/VirtualThread");
        continuation_class = find_boot_class(env, "jdk/internal/vm/Continuation");
        is_waiting = thread_class && continuation_class;
    }
    learn_if_used();
}

/* The first carrier starts after the first virtual thread is made, and before it runs. */
static void on_thread_start(struct app_thread *thread)
{
    (void)thread;
    learn_if_used();
}

static int64_t poll(int64_t now_ns, enum poll_kind kind)
{
    if (kind == POLL_LAST) {
        buffer_free(&name_text);
        map_free(&named);
    }
    if (kind != POLL_ROUND)
        return POLL_NO_HURRY;
    if (pauses_in_progress() || unloading_is_urgent())
        return virtual_layout.thread.task ? 5 * MILLISECOND : POLL_NO_HURRY;
    learn_if_used(); /* a scheduler of the application's own may have older carriers */
    return repair_poll(now_ns);
}

uint32_t virtual_thread_in_catalog(uint64_t id, const char *name)
{
    if (named_generation != deliver_catalog_generation())
        map_free(&named);
    named_generation = deliver_catalog_generation();
    uint32_t entry = *name ? 0 : map_get(&named, id);
    if (entry)
        return entry;
    name_text.size = 0;
    name_text.failed = false;
    mutf8_append(&name_text, name, strlen(name));
    entry = catalog_add_thread(engine_catalog(), (struct thread_identity){buffer_string(&name_text),
                                                                          id, .is_virtual = true});
    if (entry && *name)
        map_put(&named, id, entry);
    return entry;
}

const struct source virtual_source = {
    .configure = configure,
    .poll = poll,
    .thread_starts = on_thread_start,
};
