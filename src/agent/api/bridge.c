#include "agent/api/bridge.h"

#include <stdlib.h>
#include <string.h>

char *bridge_text(JNIEnv *env, jbyteArray bytes)
{
    jsize size = (*env)->GetArrayLength(env, bytes);
    char *text = calloc((size_t)size + 1, 1);
    if (text)
        (*env)->GetByteArrayRegion(env, bytes, 0, size, (jbyte *)text);
    else
        bridge_throw(env, "out of memory");
    return text;
}

jbyteArray bridge_bytes(JNIEnv *env, const void *bytes, size_t size)
{
    jbyteArray array = (*env)->NewByteArray(env, (jsize)size);
    if (array && size)
        (*env)->SetByteArrayRegion(env, array, 0, (jsize)size, bytes);
    return array;
}

jbyteArray bridge_answer(JNIEnv *env, struct buffer *buffer)
{
    jbyteArray array = buffer->failed ? NULL : bridge_bytes(env, buffer->bytes, buffer->size);
    if (buffer->failed)
        bridge_throw(env, "out of memory");
    buffer_free(buffer);
    return array;
}

void bridge_throw(JNIEnv *env, const char *message)
{
    jclass type = (*env)->FindClass(env, "sampler/SamplerException");
    jmethodID make = type ? (*env)->GetMethodID(env, type, "<init>", "([B)V") : NULL;
    jbyteArray text = make ? bridge_bytes(env, message, strlen(message)) : NULL;
    jobject exception = text ? (*env)->NewObject(env, type, make, text) : NULL;
    if (exception)
        (*env)->Throw(env, exception);
}
