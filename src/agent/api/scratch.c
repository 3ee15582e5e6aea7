#include "agent/api/scratch.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    SCRATCH_BYTES = 32 * 1024 /* as in sampler.Scratch */
};

struct scratch {
    struct scratch *next;
    jweak buffer;
    char bytes[SCRATCH_BYTES];
};

static struct scratch *find_unused(JNIEnv *env)
{
    static struct scratch *all;
    struct scratch *scratch = all;
    while (scratch && !(*env)->IsSameObject(env, scratch->buffer, NULL))
        scratch = scratch->next;
    if (scratch || !(scratch = calloc(1, sizeof *scratch)))
        return scratch;
    scratch->next = all;
    return all = scratch;
}

jobject scratch_new(JNIEnv *env, jclass agent)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    (void)agent;
    pthread_mutex_lock(&lock);
    struct scratch *scratch = find_unused(env);
    jobject buffer =
        scratch ? (*env)->NewDirectByteBuffer(env, scratch->bytes, SCRATCH_BYTES) : NULL;
    jweak reference = buffer ? (*env)->NewWeakGlobalRef(env, buffer) : NULL;
    if (reference) {
        if (scratch->buffer)
            (*env)->DeleteWeakGlobalRef(env, scratch->buffer);
        scratch->buffer = reference;
    }
    pthread_mutex_unlock(&lock);
    return reference ? buffer : NULL;
}
