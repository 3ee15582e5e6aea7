#include "agent/trace/probe_binding.h"

#include "agent/jvm/jvm.h"

static jclass define(JNIEnv *jni, const char *name, struct buffer *bytes)
{
    jclass class = bytes->failed ? NULL
                                 : (*jni)->DefineClass(jni, name, NULL, (const jbyte *)bytes->bytes,
                                                       (jsize)bytes->size);
    buffer_free(bytes);
    return class;
}

/* Links all that the probes refer to now, so that none of them ever loads a class. */
static bool call_each(JNIEnv *jni, jclass class)
{
    const jvalue unknown = {.i = -1}, no_exception = {.l = NULL};
    for (enum probe probe = 0; probe < PROBE_COUNT; probe++) {
        const jvalue arguments[] = {probe == PROBE_THREW ? no_exception : unknown, unknown};
        jmethodID method = (*jni)->GetStaticMethodID(jni, class, probe_methods[probe].name,
                                                     probe_methods[probe].descriptor);
        if (method && probe == PROBE_ENTER)
            (*jni)->CallStaticIntMethod(jni, class, method, 0);
        else if (method)
            (*jni)->CallStaticVoidMethodA(jni, class, method, arguments);
        if ((*jni)->ExceptionCheck(jni))
            return false;
    }
    return true;
}

static bool bind(JNIEnv *jni, void *const natives[PROBE_COUNT])
{
    /* To look for the class would initialise it, and start its scheduler. */
    bool has_virtual_threads = jvm.version >= 21;
    struct buffer bytes = {0};
    probe_class_write(has_virtual_threads, &bytes);
    jclass probe_class = define(jni, PROBE_CLASS, &bytes);
    if (!probe_class)
        return false;
    probe_binder_write(&bytes);
    jclass binder = define(jni, PROBE_BINDER_CLASS, &bytes);
    JNINativeMethod methods[PROBE_COUNT];
    for (enum probe probe = 0; probe < PROBE_COUNT; probe++)
        methods[probe] =
            (JNINativeMethod){(char *)probe_methods[probe].name,
                              (char *)probe_methods[probe].native_descriptor, natives[probe]};
    return binder && (*jni)->RegisterNatives(jni, binder, methods, PROBE_COUNT) == JNI_OK &&
           call_each(jni, probe_class);
}

bool probe_binding_make(JNIEnv *jni, void *const natives[PROBE_COUNT], struct error *error)
{
    static bool is_bound;
    if (is_bound || (is_bound = bind(jni, natives)))
        return true;
    (*jni)->ExceptionClear(jni);
    return error_set(error, "cannot trace: the JVM refused the class %s; is it out of Metaspace?",
                     PROBE_CLASS);
}
