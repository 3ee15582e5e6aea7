#include "agent/jvm/klass.h"

#include "agent/jvm/jvm.h"
#include "agent/jvm/layout.h"
#include "agent/jvm/vmstructs.h"
#include "base/class_name.h"
#include "sigsafe/jvm_layout.h"

#include <string.h>

enum {
    /* HotSpot's id for an instance field is its offset, shifted, with this tag. */
    FIELD_ID_SHIFT = 2,
    FIELD_ID_TAG = 2,
    LONGEST_NAME = 0xffff,
    LONGEST_SHOWN = KLASS_NAME_BYTES / 4
};

/* The field that the JVM adds to every Class, which JNI will not look up. */
static _Atomic(jfieldID) klass_field;

int klass_offset_of(jfieldID field)
{
    uintptr_t id = (uintptr_t)field;
    bool is_offset =
        id % (1 << FIELD_ID_SHIFT) == FIELD_ID_TAG && id >> FIELD_ID_SHIFT <= UINT16_MAX;
    return is_offset ? (int)(id >> FIELD_ID_SHIFT) : ABSENT;
}

static bool field_ids_are_offsets(JNIEnv *env)
{
    jclass type = (*env)->FindClass(env, "java/lang/Integer");
    int offset = klass_offset_of(type ? (*env)->GetFieldID(env, type, "value", "I") : NULL);
    (*env)->ExceptionClear(env);
    (*env)->DeleteLocalRef(env, type);
    return offset == 8 || offset == 12 || offset == 16; /* the sizes that a header can have */
}

void klass_learn(JNIEnv *env)
{
    if (klass_field || !jvm_layout.recognised)
        return;
    uintptr_t offset = vm_static("java_lang_Class", "_klass_offset");
    const bool *checks_jni = vm_flag("CheckJNICalls", NULL);
    if (offset && checks_jni && !*checks_jni && field_ids_are_offsets(env))
        klass_field = (jfieldID)((uintptr_t)int_at(offset, 0) << FIELD_ID_SHIFT | FIELD_ID_TAG);
}

uintptr_t klass_of(JNIEnv *env, jclass type)
{
    return klass_field ? (uintptr_t)(*env)->GetLongField(env, type, klass_field) : 0;
}

/* These two leave the JVM's own spelling in `name`: java/util/Map, or [B. */
static void copy_symbol(uintptr_t klass, char *name)
{
    uintptr_t symbol = word_at(klass, metadata_layout.klass.name);
    size_t size = (uint16_t)short_at(symbol, metadata_layout.symbol.length);
    memcpy(name, (const char *)symbol + metadata_layout.symbol.text, size);
    name[size] = 0;
}

static void copy_signature(jclass type, char *name)
{
    char *signature = NULL;
    (*jvm.jvmti)->GetClassSignature(jvm.jvmti, type, &signature, NULL);
    const char *text = signature ? signature + (*signature == 'L') : "";
    size_t size = strnlen(text, LONGEST_NAME) - (signature && *signature == 'L');
    memcpy(name, text, size);
    name[size] = 0;
    jvm_deallocate(signature);
}

const char *klass_name(JNIEnv *env, jclass type, void *room)
{
    char *name = room;
    uintptr_t klass = klass_of(env, type);
    if (klass)
        copy_symbol(klass, name);
    else
        copy_signature(type, name);
    size_t size = strnlen(name, LONGEST_SHOWN);
    name[size] = 0;
    /* A hidden class's number follows a plus in its symbol, and a dot in its signature. */
    char *number = strrchr(name, klass ? '+' : '.');
    if (number && strncmp(number + 1, "0x", 2) == 0)
        *number = '/';
    /* The room is ample, so the buffer never tries to grow. */
    struct buffer shown = {.bytes = (uint8_t *)name + size + 1, .capacity = 2 * LONGEST_SHOWN};
    class_name_append(&shown, name);
    return (const char *)shown.bytes;
}
