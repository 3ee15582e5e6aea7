#include "agent/trace/annotation.h"

#include "agent/jvm/boot_class.h"
#include "agent/jvm/jvm.h"
#include "classfile/class_path.h"
#include "classfile/new_class.h"

#define WITNESS_CLASS "sampler/SymbolWitness"

static bool is_on_path(const char *property, bool is_module_path)
{
    char *path = NULL;
    (*jvm.jvmti)->GetSystemProperty(jvm.jvmti, property, &path);
    bool found = path && class_path_has_api(path, is_module_path);
    jvm_deallocate(path);
    return found;
}

/* HotSpot keeps one table of the texts in all loaded classes. GetFieldID initialises its class only
 * after it has found the field's name in that table. */
bool annotation_may_be_loaded(JNIEnv *jni)
{
    static _Atomic(jclass) witness;
    if (!witness) {
        struct buffer bytes = {0};
        new_class_finish(&(struct new_class)NEW_CLASS, WITNESS_CLASS, "java/lang/Object", &bytes);
        jclass defined = boot_class_define(jni, WITNESS_CLASS, &bytes);
        if (defined)
            witness = (*jni)->NewGlobalRef(jni, defined);
        (*jni)->ExceptionClear(jni);
        (*jni)->DeleteLocalRef(jni, defined);
    }
    jint status = JVMTI_CLASS_STATUS_INITIALIZED;
    if (witness) {
        (*jni)->GetFieldID(jni, witness, "Lsampler/Traced;", "I");
        (*jvm.jvmti)->GetClassStatus(jvm.jvmti, witness, &status);
    }
    (*jni)->ExceptionClear(jni);
    return status & JVMTI_CLASS_STATUS_INITIALIZED;
}

bool annotation_may_be_used(void)
{
    return (jvm.attached_late && jvm_env() && annotation_may_be_loaded(jvm_env())) ||
           is_on_path("java.class.path", false) || is_on_path("jdk.module.path", true);
}
