#include "agent/resolve/method_id.h"

#include "agent/jvm/jvm.h"
#include "base/mutf8.h"
#include "sigsafe/raw_frame.h"

#include <string.h>

static uint32_t line_of(jmethodID method, uint16_t bci)
{
    jint count;
    jvmtiLineNumberEntry *table, best = {0};
    if ((*jvm.jvmti)->GetLineNumberTable(jvm.jvmti, method, &count, &table) != JVMTI_ERROR_NONE)
        return 0;
    for (jint i = 0; i < count; i++)
        if (table[i].start_location <= bci && table[i].start_location >= best.start_location)
            best = table[i];
    jvm_deallocate(table);
    return (uint32_t)best.line_number;
}

/* Takes over a string that JVMTI returned. */
static const char *keep_text(struct catalog *catalog, char *text)
{
    struct buffer utf8 = {0};
    mutf8_append(&utf8, text, text ? strlen(text) : 0);
    const char *kept = catalog_text(catalog, buffer_string(&utf8), utf8.size);
    buffer_free(&utf8);
    jvm_deallocate(text);
    return kept ? kept : "";
}

/* From "Ljava/util/Map;" to "java.util.Map", in place. A hidden class has a dot for its slash. */
static char *class_name_of(char *signature)
{
    size_t length = signature ? strlen(signature) : 0;
    for (size_t i = 1; i + 1 < length; i++)
        signature[i - 1] = (char)(signature[i] == '/'   ? '.'
                                  : signature[i] == '.' ? '/'
                                                        : signature[i]);
    if (length >= 2)
        signature[length - 2] = 0;
    return signature;
}

uint32_t method_id_frame(struct catalog *catalog, uintptr_t method_id, uint16_t bci)
{
    jvmtiEnv *jvmti = jvm.jvmti;
    jmethodID method = (jmethodID)method_id;
    JNIEnv *env = jvm_env();
    jclass holder;
    /* The reference to the class keeps the method alive during the other calls. */
    if (!env || !method ||
        (*jvmti)->GetMethodDeclaringClass(jvmti, method, &holder) != JVMTI_ERROR_NONE)
        return 0;
    char *signature = NULL, *name = NULL, *descriptor = NULL, *file = NULL;
    jboolean is_native = false;
    (*jvmti)->GetClassSignature(jvmti, holder, &signature, NULL);
    (*jvmti)->GetMethodName(jvmti, method, &name, &descriptor, NULL);
    (*jvmti)->GetSourceFileName(jvmti, holder, &file);
    (*jvmti)->IsMethodNative(jvmti, method, &is_native);
    struct frame frame = {.kind = is_native ? FRAME_JNI : FRAME_JAVA,
                          .bci = bci == RAW_NO_BCI ? -1 : bci,
                          .line = line_of(method, bci == RAW_NO_BCI ? 0 : bci)};
    (*env)->DeleteLocalRef(env, holder);
    frame.method = catalog_add_method(
        catalog,
        (struct method){keep_text(catalog, class_name_of(signature)), keep_text(catalog, name),
                        keep_text(catalog, descriptor), keep_text(catalog, file)});
    return catalog_add_frame(catalog, frame);
}
