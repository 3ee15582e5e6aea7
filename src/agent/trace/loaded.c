#include "agent/trace/loaded.h"

#include "agent/trace/sites.h"

jvmtiEnv *trace_jvmti;

/* The JVM ends a hidden class's name with a number, after a slash or a dot. */
static bool has_hidden_name(struct utf8 name)
{
    size_t at = name.size;
    while (at && name.bytes[at - 1] != '/' && name.bytes[at - 1] != '.')
        at--;
    return at && name.bytes[at] >= '0' && name.bytes[at] <= '9';
}

bool loaded_describe(jclass class, struct loaded_class *loaded)
{
    jint status = 0;
    *loaded = (struct loaded_class){.class = class};
    if ((*trace_jvmti)->GetClassStatus(trace_jvmti, class, &status) ||
        status & (JVMTI_CLASS_STATUS_ARRAY | JVMTI_CLASS_STATUS_PRIMITIVE) ||
        (*trace_jvmti)->GetClassSignature(trace_jvmti, class, &loaded->signature, NULL))
        return false;
    loaded->name = (struct utf8){loaded->signature + 1, strlen(loaded->signature) - 2};
    loaded->is_hidden = has_hidden_name(loaded->name);
    loaded->is_prepared = status & JVMTI_CLASS_STATUS_PREPARED;
    return true;
}

bool loaded_push_frame(JNIEnv *jni)
{
    bool pushed = (*jni)->PushLocalFrame(jni, UINT16_MAX) == JNI_OK;
    if (!pushed)
        (*jni)->ExceptionClear(jni);
    return pushed;
}

struct loaded_classes loaded_list(JNIEnv *jni)
{
    jint count = 0;
    jclass *all = NULL;
    if (!loaded_push_frame(jni))
        return (struct loaded_classes){0};
    (*trace_jvmti)->GetLoadedClasses(trace_jvmti, &count, &all);
    struct loaded_classes classes = {calloc((size_t)count + 1, sizeof *classes.items),
                                     .has_frame = true};
    for (jint i = 0; classes.items && i < count; i++)
        classes.count += loaded_describe(all[i], &classes.items[classes.count]);
    jvm_deallocate(all);
    return classes;
}

void loaded_list_free(JNIEnv *jni, struct loaded_classes *classes)
{
    for (size_t i = 0; i < classes->count; i++)
        jvm_deallocate(classes->items[i].signature);
    free(classes->items);
    if (classes->has_frame)
        (*jni)->PopLocalFrame(jni, NULL);
}

bool has_platform_name(struct utf8 name)
{
    return utf8_starts(name, "java/") || utf8_starts(name, "sun/") ||
           utf8_starts(name, "jdk/internal/");
}

bool is_platform_class(jobject loader, struct utf8 name)
{
    return !loader || has_platform_name(name);
}

bool loaded_in_platform(JNIEnv *jni, const struct loaded_class *loaded)
{
    jobject loader = NULL;
    (*trace_jvmti)->GetClassLoader(trace_jvmti, loaded->class, &loader);
    bool in_platform = is_platform_class(loader, loaded->name);
    (*jni)->DeleteLocalRef(jni, loader);
    return in_platform;
}

void loaded_visit_methods(const struct loaded_class *loaded,
                          void (*visit)(void *context, struct method_name method, jint access),
                          void *context)
{
    jint count = 0, access = 0;
    jmethodID *methods = NULL;
    (*trace_jvmti)->GetClassMethods(trace_jvmti, loaded->class, &count, &methods);
    for (jint i = 0; i < count; i++) {
        char *name, *descriptor;
        if ((*trace_jvmti)->GetMethodModifiers(trace_jvmti, methods[i], &access) ||
            (*trace_jvmti)->GetMethodName(trace_jvmti, methods[i], &name, &descriptor, NULL))
            continue;
        sites_lock();
        visit(context, (struct method_name){loaded->name, utf8_of(name), utf8_of(descriptor)},
              access);
        sites_unlock();
        jvm_deallocate(name);
        jvm_deallocate(descriptor);
    }
    jvm_deallocate(methods);
}

void loaded_visit_constants(const struct loaded_class *loaded,
                            void (*visit)(void *context, const struct pool *pool, uint32_t index),
                            void *context)
{
    jint count, size;
    unsigned char *bytes;
    if ((*trace_jvmti)->GetConstantPool(trace_jvmti, loaded->class, &count, &size, &bytes))
        return;
    struct pool pool;
    struct cursor in = cursor_over(bytes, (size_t)size);
    if (pool_read(&pool, &in, (uint32_t)count)) {
        sites_lock();
        for (uint32_t index = 1; index < pool.count; index++)
            visit(context, &pool, index);
        sites_unlock();
    }
    pool_free(&pool);
    jvm_deallocate(bytes);
}

static bool is_constructor_of(JNIEnv *jni, jmethodID method, uint32_t holder)
{
    char *name = NULL;
    jclass class = NULL;
    struct loaded_class loaded;
    bool found = false;
    if (!(*trace_jvmti)->GetMethodName(trace_jvmti, method, &name, NULL, NULL) &&
        strcmp(name, "<init>") == 0 &&
        !(*trace_jvmti)->GetMethodDeclaringClass(trace_jvmti, method, &class) &&
        loaded_describe(class, &loaded)) {
        sites_lock();
        found = holder_find(loaded.name) == holder;
        sites_unlock();
        jvm_deallocate(loaded.signature);
    }
    (*jni)->DeleteLocalRef(jni, class);
    jvm_deallocate(name);
    return found;
}

bool is_constructing(JNIEnv *jni, uint32_t holder, jint skipped_frames)
{
    jvmtiFrameInfo frames[32];
    jint count = COUNT_OF(frames);
    for (jint from = skipped_frames; count == COUNT_OF(frames); from += count) {
        if ((*trace_jvmti)->GetStackTrace(trace_jvmti, NULL, from, count, frames, &count))
            return false;
        for (jint i = 0; i < count; i++)
            if (is_constructor_of(jni, frames[i].method, holder))
                return true;
    }
    return false;
}
