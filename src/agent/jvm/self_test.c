#include "agent/jvm/self_test.h"

#include "agent/jvm/layout.h"
#include "agent/jvm/metadata.h"
#include "agent/jvm/peek.h"
#include "sigsafe/capture.h"
#include "sigsafe/code_cache.h"

#include <string.h>

enum {
    THREAD_IN_NATIVE = 4
};

static bool thread_is_right(void)
{
    uintptr_t thread = own_java_thread(), here = (uintptr_t)__builtin_frame_address(0);
    uintptr_t base = peek_pointer(thread, jvm_layout.thread.stack_base);
    uintptr_t os_thread = peek_pointer(thread, jvm_layout.thread.os_thread);
    return here < base && base - here < peek_pointer(thread, jvm_layout.thread.stack_size) &&
           peek_field(thread, jvm_layout.thread.state, 4) == THREAD_IN_NATIVE &&
           peek_field(os_thread, jvm_layout.thread.os_thread_id, 4) == capture_origin().tid;
}

static bool code_is_right(void)
{
    uintptr_t interpreter = code_find_blob(jvm_layout.interpreter_low);
    uintptr_t stubs = code_find_blob(jvm_layout.call_stub_return);
    char name[sizeof "Interpreter"];
    return interpreter && stubs && stubs != interpreter && !blob_is_method(interpreter) &&
           peek(word_at(interpreter, jvm_layout.blob.name), name, sizeof name) &&
           memcmp(name, "Interpreter", sizeof name) == 0 &&
           blob_place(stubs, jvm_layout.blob.code) < jvm_layout.call_stub_return;
}

static bool names_are_right(JNIEnv *env)
{
    jclass type = (*env)->FindClass(env, "java/lang/Object");
    jmethodID id = type ? (*env)->GetMethodID(env, type, "hashCode", "()I") : NULL;
    (*env)->ExceptionClear(env);
    (*env)->DeleteLocalRef(env, type);
    struct method_metadata method = {0};
    bool right = metadata_read_method(peek_pointer((uintptr_t)id, 0), &method) &&
                 method.is_native &&
                 strcmp(buffer_string(&method.holder), "java.lang.Object") == 0 &&
                 strcmp(buffer_string(&method.name), "hashCode") == 0 &&
                 strcmp(buffer_string(&method.descriptor), "()I") == 0;
    metadata_free(&method);
    return right;
}

void self_test_layout(JNIEnv *env)
{
    jvm_layout.recognised =
        layout_learn_structures() && thread_is_right() && code_is_right() && names_are_right(env);
    if (!jvm_layout.recognised)
        jvm_layout.heap_count = (int)(jvm_layout.code_size = 0);
}
