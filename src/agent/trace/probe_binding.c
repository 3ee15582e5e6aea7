#include "agent/trace/probe_binding.h"

#include "agent/jvm/boot_class.h"
#include "agent/jvm/jvm.h"

static jclass probe_class;
static jfieldID skipped_field;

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
    jclass defined = boot_class_define(jni, PROBE_CLASS, &bytes);
    if (!defined || !(probe_class = (*jni)->NewGlobalRef(jni, defined)) ||
        !(skipped_field =
              (*jni)->GetStaticFieldID(jni, probe_class, PROBE_SKIPPED, PROBE_SKIPPED_TYPE)))
        return false;
    probe_binder_write(&bytes);
    jclass binder = boot_class_define(jni, PROBE_BINDER_CLASS, &bytes);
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

void probe_binding_skip(JNIEnv *jni, const jboolean *is_skipped, jsize count)
{
    jbooleanArray array = count ? (*jni)->NewBooleanArray(jni, count) : NULL;
    if (array)
        (*jni)->SetBooleanArrayRegion(jni, array, 0, count, is_skipped);
    if (count)
        (*jni)->ExceptionClear(jni);
    (*jni)->SetStaticObjectField(jni, probe_class, skipped_field, array);
    (*jni)->DeleteLocalRef(jni, array);
}
