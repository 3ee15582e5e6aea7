#include "agent/trace/class_hook.h"

#include "agent/trace/plan.h"
#include "agent/trace/rests.h"
#include "agent/trace/review.h"
#include "agent/trace/rules.h"
#include "agent/trace/settler.h"
#include "classfile/probe_class.h"

static jclass class_class;
static jmethodID for_name;
static jobject probe_name;

bool class_hook_init(JNIEnv *jni)
{
    class_class = (*jni)->NewGlobalRef(jni, (*jni)->FindClass(jni, "java/lang/Class"));
    if (class_class)
        for_name = (*jni)->GetStaticMethodID(
            jni, class_class, "forName",
            "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
    if (for_name)
        probe_name = (*jni)->NewGlobalRef(jni, (*jni)->NewStringUTF(jni, "java.lang.SamplerProbe"));
    return probe_name;
}

/* A loader may refuse classes that it does not know. The JVM remembers a good answer, so that no
 * probe ever calls the loader. */
static bool sees_probes(JNIEnv *jni, jobject loader)
{
    if (!loader)
        return true;
    if ((*jni)->ExceptionCheck(jni))
        return false;
    (*jni)->CallStaticObjectMethod(jni, class_class, for_name, probe_name, JNI_FALSE, loader);
    bool refused = (*jni)->ExceptionCheck(jni);
    (*jni)->ExceptionClear(jni);
    return !refused;
}

/* JDK 8 shows us the classes that it makes for lambdas and method handles; later ones do not. */
static bool is_generated(struct utf8 name)
{
    return memmem(name.bytes, name.size, "$$Lambda$", 9) ||
           utf8_starts(name, "java/lang/invoke/LambdaForm$") || utf8_is(name, PROBE_CLASS);
}

static bool may_take_probes(struct utf8 name, bool in_platform)
{
    struct buffer title = {0};
    put_class_title(&title, name);
    sites_lock();
    bool may = ((rules.has_wanted_sites || rules.follow) && (!in_platform || rules.in_platform)) ||
               rules_that_may_match(rules.active, buffer_string(&title));
    sites_unlock();
    buffer_free(&title);
    return may;
}

static bool add_probes(JNIEnv *jni, jobject loader, const struct class_file *file,
                       struct buffer *out)
{
    struct probe_request *requests = calloc(file->methods.count + 1, sizeof *requests);
    sites_lock();
    bool wanted = requests && plan_class(file, is_platform_class(loader, file->name), requests);
    sites_unlock();
    bool changed = false;
    if (wanted) {
        bool visible = sees_probes(jni, loader);
        changed = visible && class_rewrite(file, requests, out);
        sites_lock();
        plan_done(file, requests, visible ? NULL : "its class loader hides the probes");
        sites_unlock();
        rests_check_skipping(jni);
    }
    free(requests);
    return changed;
}

void JNICALL on_class_bytes(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                            const char *name, jobject domain, jint size, const unsigned char *bytes,
                            jint *new_size, unsigned char **new_bytes)
{
    (void)redefined;
    (void)domain;
    if (name && !may_take_probes(utf8_of(name), is_platform_class(loader, utf8_of(name))))
        return;
    struct class_file file;
    struct buffer out = {0};
    if (class_file_read(&file, bytes, (size_t)size) && !is_generated(file.name) &&
        add_probes(jni, loader, &file, &out) &&
        !(*jvmti)->Allocate(jvmti, (jlong)out.size, new_bytes)) {
        memcpy(*new_bytes, out.bytes, out.size);
        *new_size = (jint)out.size;
    }
    buffer_free(&out);
    class_file_free(&file);
}

void JNICALL on_class_prepare(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass class)
{
    (void)jvmti;
    (void)thread;
    sites_lock();
    bool has_wanted_sites = rules.has_wanted_sites, with_platform = rules.in_platform;
    sites_unlock();
    struct loaded_class loaded;
    if (!has_wanted_sites || !loaded_describe(class, &loaded))
        return;
    sites_lock();
    bool must_wait = holder_at(holder_find(loaded.name))->awaits_callees;
    sites_unlock();
    if (with_platform || !loaded_in_platform(jni, &loaded))
        must_wait |= review_class(jni, &loaded);
    if (must_wait)
        settler_wait();
    jvm_deallocate(loaded.signature);
}
