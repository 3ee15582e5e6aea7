#include "agent/lock/thread_fields.h"

#include "agent/jvm/jvm.h"

#include <string.h>

static jfieldID blocker_field, name_field;
static _Atomic(jfieldID) carrier_field;

bool thread_fields_learn(JNIEnv *env)
{
    jclass type = (*env)->FindClass(env, "java/lang/Thread");
    blocker_field =
        type ? (*env)->GetFieldID(env, type, "parkBlocker", "Ljava/lang/Object;") : NULL;
    if (blocker_field && jvm.version >= 21)
        name_field = (*env)->GetFieldID(env, type, "name", "Ljava/lang/String;");
    (*env)->ExceptionClear(env);
    return blocker_field;
}

jobject thread_blocker(JNIEnv *env, jthread thread)
{
    return (*env)->GetObjectField(env, thread, blocker_field);
}

void thread_name_if_virtual(JNIEnv *env, jthread thread, struct origin *origin,
                            char room[VIRTUAL_NAME_BYTES])
{
    if (!name_field || jvm_java_thread(env, thread))
        return;
    jstring name = (*env)->GetObjectField(env, thread, name_field);
    jsize length = name ? (*env)->GetStringLength(env, name) : 0;
    length = length < VIRTUAL_NAME_CHARS ? length : VIRTUAL_NAME_CHARS;
    memset(room, 0, 3 * (size_t)length + 1);
    if (length) {
        (*env)->GetStringUTFRegion(env, name, 0, length, room);
        (void)(*env)->ExceptionCheck(env); /* as -Xcheck:jni demands */
    }
    origin->virtual_id = jvm_thread_id(env, thread);
    origin->virtual_name = room;
}

jthread thread_carrier(JNIEnv *env, jthread thread)
{
    /* Looking for it earlier would initialise the class. */
    if (!carrier_field) {
        carrier_field = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, thread),
                                           "carrierThread", "Ljava/lang/Thread;");
        (*env)->ExceptionClear(env);
    }
    return carrier_field ? (*env)->GetObjectField(env, thread, carrier_field) : NULL;
}
