/* Keeps threads' names current. Nothing announces a change, so the name of a thread that is being
 * sampled is read again: often at first and after a change, then once a second. */
#include "agent/threads/threads.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/whole_name.h"
#include "agent/resolve/unloading.h"
#include "agent/writer/deliver.h"
#include "base/mutf8.h"
#include "base/time.h"

#include <string.h>

static const int64_t least_patience_ns = 50 * MILLISECOND;

/* NULL also when the name that the thread has is still right. */
static char *read_native_name(const struct app_thread *thread)
{
    char comm[WHOLE_NAME_BYTES];
    if (!threads_read_file(thread->tid, "comm", comm, sizeof comm) || !*comm)
        return NULL;
    size_t length = strlen(comm) - 1;
    comm[length] = 0;
    if (length == KERNEL_NAME_CHARS) {
        const char *known = thread->name.text;
        if (known && strncmp(known, comm, length) == 0 && known[length])
            return NULL;
        whole_name_complete(thread->tid, comm);
    }
    struct buffer name = {0};
    mutf8_append(&name, comm, strlen(comm));
    char *text = strdup(buffer_string(&name));
    buffer_free(&name);
    return text;
}

static char *read_java_name(jweak peer)
{
    JNIEnv *env = unloading_is_urgent() ? NULL : jvm_env();
    jthread thread = env ? (*env)->NewLocalRef(env, peer) : NULL;
    if (!thread)
        return NULL;
    char *text = jvm_thread_name(env, thread);
    (*env)->DeleteLocalRef(env, thread);
    return text;
}

static void check_name(struct app_thread *thread, int64_t time_ns)
{
    char *text = thread->peer ? read_java_name(thread->peer) : read_native_name(thread);
    bool changed = text && (!thread->name.text || strcmp(text, thread->name.text) != 0);
    thread->name_checked_ns = time_ns;
    if (changed || !thread->name_patience_ns)
        thread->name_patience_ns = least_patience_ns;
    else if (thread->name_patience_ns < SECOND)
        thread->name_patience_ns *= 2;
    if (changed) {
        free(thread->name.text);
        thread->name = (struct thread_name){text, thread->name.java_id, 0, 0};
    } else {
        free(text);
    }
}

uint32_t threads_identify(uint32_t tid, int64_t time_ns)
{
    if (!tid)
        return 0;
    struct app_thread *thread = threads_find(tid);
    if (!thread) {
        threads_take_news();
        thread = threads_find(tid);
    }
    struct thread_name unknown = {0}, *name = thread ? &thread->name : &unknown;
    if (thread && time_ns < thread->name_since_ns && thread->earlier_name.text)
        name = &thread->earlier_name;
    else if (thread && time_ns - thread->name_checked_ns > thread->name_patience_ns)
        check_name(thread, now_ns());

    if (name->generation != deliver_catalog_generation()) {
        name->generation = deliver_catalog_generation();
        name->id = catalog_add_thread(engine_catalog(),
                                      (struct thread_identity){name->text ? name->text : "[ended]",
                                                               name->java_id, tid, false});
    }
    return name->id;
}
