#include "agent/api/natives.h"

#include "agent/api/batches.h"
#include "agent/api/bridge.h"
#include "agent/api/custom.h"
#include "agent/api/custom_records.h"
#include "agent/api/labels.h"
#include "agent/api/scratch.h"
#include "agent/api/snapshot.h"
#include "agent/api/stream.h"
#include "agent/control/control.h"
#include "agent/jvm/jvm.h"
#include "agent/recording/roster.h"
#include "agent/source/ticks.h"
#include "agent/trace/loaded.h"
#include "base/time.h"
#include "sigsafe/capture.h"

#include <sampler/sampler.h>
#include <string.h>

enum {
    PROTOCOL = 3 /* as in sampler.Agent */
};

static jint start(JNIEnv *env, jclass agent, jbyteArray options)
{
    (void)agent;
    struct sampler_error error;
    char *text = bridge_text(env, options);
    uint32_t id = text ? sampler_start(text, &error) : 0;
    if (text && !id)
        bridge_throw(env, error.message);
    free(text);
    return (jint)id;
}

static void stop(JNIEnv *env, jclass agent, jint id)
{
    (void)agent;
    struct sampler_error error;
    if (!sampler_stop((uint32_t)id, &error))
        bridge_throw(env, error.message);
}

static void dump(JNIEnv *env, jclass agent, jint id, jbyteArray path)
{
    (void)agent;
    struct sampler_error error;
    char *text = bridge_text(env, path);
    if (text && !sampler_dump((uint32_t)id, text, &error))
        bridge_throw(env, error.message);
    free(text);
}

/* NULL while the agent is idle. */
static jbyteArray snapshot(JNIEnv *env, jclass agent)
{
    (void)agent;
    struct buffer rows = {0};
    roster_lock();
    engine_lock();
    bool runs = roster_first() && roster_first()->begun;
    if (runs) {
        engine_settle();
        snapshot_write(&rows);
    }
    engine_unlock();
    roster_unlock();
    return runs ? bridge_answer(env, &rows) : NULL;
}

static const char *next_text(const char **row)
{
    const char *text = *row;
    *row += strlen(text) + 1;
    return text;
}

/* The row holds the name, label, category and description, and the name of each field. */
static jint define(JNIEnv *env, jclass agent, jbyteArray row, jintArray kind_array,
                   jlong threshold_ns, jboolean stack)
{
    (void)agent;
    char *texts = bridge_text(env, row);
    if (!texts)
        return -1;
    jint kinds[EVENT_MAX_FIELDS];
    struct field_type fields[EVENT_MAX_FIELDS];
    struct event_type type = {.flags = EVENT_CUSTOM,
                              .time_unit_ns = MICROSECOND,
                              .field_count = (uint32_t)(*env)->GetArrayLength(env, kind_array),
                              .fields = fields};
    const char *at = texts;
    type.name = next_text(&at);
    type.label = next_text(&at);
    type.category = next_text(&at);
    type.description = next_text(&at);
    struct error error;
    int index = -1;
    if (type.field_count <= EVENT_MAX_FIELDS) {
        (*env)->GetIntArrayRegion(env, kind_array, 0, (jsize)type.field_count, kinds);
        for (uint32_t i = 0; i < type.field_count; i++)
            fields[i] = (struct field_type){next_text(&at), (enum field_kind)kinds[i]};
        index = custom_define(&type, (struct custom_wish){threshold_ns, stack}, &error);
    } else {
        error_set(&error, "it has more than %d fields", EVENT_MAX_FIELDS - CUSTOM_FIRST_FIELD);
    }
    if (index < 0)
        bridge_throw(env, error.message);
    free(texts);
    return index;
}

static jobject demand(JNIEnv *env, jclass agent, jint index)
{
    (void)agent;
    return (*env)->NewDirectByteBuffer(env, &custom_demands[index], sizeof *custom_demands);
}

/* Without the space, Java sees one batch that nobody owns. */
static jobject batches(JNIEnv *env, jclass agent)
{
    (void)agent;
    static uint64_t unowned[2];
    void *space = batches_space();
    return (*env)->NewDirectByteBuffer(env, space ? space : unowned,
                                       space ? BATCH_SPACE_BYTES : sizeof unowned);
}

static jint own_batch(JNIEnv *env, jclass agent, jlong id, jboolean is_full)
{
    (void)env, (void)agent;
    return batches_own((uint64_t)id, is_full);
}

static jlong nano_time(JNIEnv *env, jclass agent)
{
    (void)env, (void)agent;
    return ticks_time_ns();
}

static jlong address_of(JNIEnv *env, jclass agent, jobject buffer)
{
    (void)agent;
    return (jlong)(uintptr_t)(*env)->GetDirectBufferAddress(env, buffer);
}

static void commit(JNIEnv *env, jclass agent, jlong address)
{
    (void)env, (void)agent;
    custom_record_commit((const uint8_t *)(uintptr_t)address);
}

static void lose_event(JNIEnv *env, jclass agent)
{
    (void)env, (void)agent;
    capture_count_lost(NULL);
}

static jobject add_label_slot(JNIEnv *env, jclass agent, jlong owner)
{
    (void)agent;
    struct label_slot *slot = labels_add_slot((uint64_t)owner);
    return slot ? (*env)->NewDirectByteBuffer(env, slot, offsetof(struct label_slot, next)) : NULL;
}

static jlong thread_id(JNIEnv *env, jclass agent, jobject thread)
{
    (void)agent;
    return (jlong)jvm_thread_id(env, thread);
}

static void bind_thread(JNIEnv *env, jclass agent, jlong id)
{
    (void)env, (void)agent;
    labels_bind((uint64_t)id);
}

static void lose_label(JNIEnv *env, jclass agent)
{
    (void)env, (void)agent;
    labels_note_overflow();
}

static const JNINativeMethod methods[] = {
    {"start", "([B)I", start},
    {"stop", "(I)V", stop},
    {"dump", "(I[B)V", dump},
    {"snapshot", "()[B", snapshot},
    {"define", "([B[IJZ)I", define},
    {"demand", "(I)Ljava/nio/ByteBuffer;", demand},
    {"batches", "()Ljava/nio/ByteBuffer;", batches},
    {"ownBatch", "(JZ)I", own_batch},
    {"nanoTime", "()J", nano_time},
    {"newScratch", "()Ljava/nio/ByteBuffer;", scratch_new},
    {"addressOf", "(Ljava/nio/ByteBuffer;)J", address_of},
    {"commit", "(J)V", commit},
    {"loseEvent", "()V", lose_event},
    {"addLabelSlot", "(J)Ljava/nio/ByteBuffer;", add_label_slot},
    {"threadId", "(Ljava/lang/Thread;)J", thread_id},
    {"bindThread", "(J)V", bind_thread},
    {"loseLabel", "()V", lose_label},
    {"openStream", "([B)J", stream_open},
    {"readStream", "(JZ)[B", stream_read},
    {"describe", "(JIJ)[B", stream_describe},
    {"endStream", "(J)V", stream_end},
    {"freeStream", "(J)V", stream_free},
};

/* False, perhaps with an exception pending, for a jar of another release. */
static bool link_class(JNIEnv *env, jclass agent)
{
    jfieldID protocol = (*env)->GetStaticFieldID(env, agent, "PROTOCOL", "I");
    if (!protocol || (*env)->GetStaticIntField(env, agent, protocol) != PROTOCOL ||
        (*env)->RegisterNatives(env, agent, methods, COUNT_OF(methods)) != JNI_OK)
        return false;
    recordings_trace_annotated();
    (*env)->SetStaticBooleanField(env, agent, (*env)->GetStaticFieldID(env, agent, "linked", "Z"),
                                  true);
    custom_inform(env, agent);
    return true;
}

void JNICALL Java_sampler_Agent_link(JNIEnv *env, jclass agent)
{
    JavaVM *vm;
    struct error error;
    (*env)->GetJavaVM(env, &vm);
    if (!control_load(vm, &error)) {
        bridge_throw(env, error.message);
    } else if (!link_class(env, agent)) {
        (*env)->ExceptionClear(env);
        bridge_throw(env, "sampler.jar is from another release than libsampler.so " PACKAGE_VERSION
                          "; use the jar that came with the library");
    }
}

/* A jar that finds no agent sets this property, which spares other JVMs the search. */
static bool is_awaited(JNIEnv *env)
{
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID get = system ? (*env)->GetStaticMethodID(env, system, "getProperty",
                                                       "(Ljava/lang/String;)Ljava/lang/String;")
                           : NULL;
    jstring key = get ? (*env)->NewStringUTF(env, "sampler.awaited") : NULL;
    jobject value = key ? (*env)->CallStaticObjectMethod(env, system, get, key) : NULL;
    return !(*env)->ExceptionCheck(env) && value;
}

void natives_link_waiting(JNIEnv *env)
{
    jint count = 0;
    jclass *classes = NULL;
    if (!loaded_push_frame(env))
        return;
    if (is_awaited(env))
        (*jvm.jvmti)->GetLoadedClasses(jvm.jvmti, &count, &classes);
    (*env)->ExceptionClear(env);
    for (jint i = 0; i < count; i++) {
        char *name = NULL;
        (*jvm.jvmti)->GetClassSignature(jvm.jvmti, classes[i], &name, NULL);
        if (name && strcmp(name, "Lsampler/Agent;") == 0 && !link_class(env, classes[i]))
            (*env)->ExceptionClear(env);
        jvm_deallocate(name);
    }
    jvm_deallocate(classes);
    (*env)->PopLocalFrame(env, NULL);
}
