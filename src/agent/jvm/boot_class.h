/* Puts a class of our own making into the boot loader. */
#pragma once

#include "base/buffer.h"

#include <jni.h>

/* Frees the bytes. A local reference, or NULL, perhaps with an exception pending. */
static inline jclass boot_class_define(JNIEnv *env, const char *name, struct buffer *bytes)
{
    jclass class = bytes->failed ? NULL
                                 : (*env)->DefineClass(env, name, NULL, (const jbyte *)bytes->bytes,
                                                       (jsize)bytes->size);
    buffer_free(bytes);
    return class;
}
