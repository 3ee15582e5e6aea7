#include "agent/lock/rebind.h"

#include "agent/jvm/boot_class.h"
#include "agent/jvm/vmstructs.h"
#include "classfile/binder_class.h"
#include "sigsafe/jvm_layout.h"

#include <dlfcn.h>

static struct {
    jclass type;
    const JNINativeMethod *methods;
    jint count;
    bool is_done;
} order;

void *rebind_find(JNIEnv *env, jclass type, const JNINativeMethod *method)
{
    uintptr_t id = (uintptr_t)(*env)->GetMethodID(env, type, method->name, method->signature);
    (*env)->ExceptionClear(env);
    int size = vm_size("Method");
    if (!id || size == ABSENT || !jvm_layout.recognised)
        return NULL;
    /* An id points at a Method *, and a native's function follows its Method. */
    void *function = (void *)word_at(word_at(id, 0), size);
    Dl_info library;
    return dladdr(function, &library) ? function : NULL;
}

static void JNICALL carry_out(JNIEnv *env, jclass binder)
{
    (void)binder;
    order.is_done = (*env)->RegisterNatives(env, order.type, order.methods, order.count) == JNI_OK;
}

/* Unless its caller is a class of the boot loader, RegisterNatives prints a warning on the
 * application's standard output. */
bool rebind(JNIEnv *env, jclass type, const JNINativeMethod *methods, jint count)
{
    order.type = (*env)->NewGlobalRef(env, type);
    order.methods = methods;
    order.count = count;
    struct buffer bytes = {0};
    binder_class_write(&bytes);
    jclass binder = boot_class_define(env, BINDER_CLASS, &bytes);
    const JNINativeMethod native = {BINDER_NATIVE, "()V", carry_out};
    jmethodID caller =
        order.type && binder && (*env)->RegisterNatives(env, binder, &native, 1) == JNI_OK
            ? (*env)->GetStaticMethodID(env, binder, BINDER_CALLER, "()V")
            : NULL;
    if (caller)
        (*env)->CallStaticVoidMethod(env, binder, caller);
    (*env)->ExceptionClear(env);
    (*env)->DeleteGlobalRef(env, order.type);
    return order.is_done;
}
