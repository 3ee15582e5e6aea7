#include "agent/trace/matches.h"

#include "agent/trace/annotation.h"
#include "agent/trace/loaded.h"
#include "agent/trace/rules.h"
#include "base/map.h"

#include <xxhash.h>

/* The rules that are looked for in one class. */
struct search {
    uint64_t by_name, by_annotation;
    const char *class_title;
    bool found;
};

/* A pass over all classes. */
struct pass {
    uint64_t by_name, by_annotation, implied;
    uint64_t annotations_hash;
    struct map unmarked;
};

/* To read a constant pool takes some 15 us, and every recording may ask for @Traced again. So these
 * are the classes in which the last pass for annotations found none, by key_of(). */
static struct map known_unmarked;

static void match_method(void *context, struct method_name method, jint access)
{
    (void)access;
    struct search *search = context;
    search->found |= rules_matching_method(search->by_name, search->class_title, method.name) != 0;
}

/* The pool holds every method's name and every annotation's type, among much else. */
static void match_constant(void *context, const struct pool *pool, uint32_t index)
{
    struct search *search = context;
    struct utf8 text = pool_utf8(pool, index);
    if (!text.size || search->found)
        return;
    search->found =
        (search->by_name && rules_matching_method(search->by_name, search->class_title, text)) ||
        (search->by_annotation && *text.bytes == 'L' && text.bytes[text.size - 1] == ';' &&
         rules_matching_annotation(search->by_annotation,
                                   (struct utf8){text.bytes + 1, text.size - 2}));
}

/* A JVMTI tag would do too, but every collection would then have to visit it. */
static uint64_t key_of(JNIEnv *jni, const struct loaded_class *loaded, const struct pass *pass)
{
    jobject loader = NULL;
    jint loader_hash = 0;
    (*trace_jvmti)->GetClassLoader(trace_jvmti, loaded->class, &loader);
    if (loader)
        (*trace_jvmti)->GetObjectHashCode(trace_jvmti, loader, &loader_hash);
    (*jni)->DeleteLocalRef(jni, loader);
    return XXH3_64bits_withSeed(loaded->name.bytes, loaded->name.size,
                                pass->annotations_hash + (uint32_t)loader_hash);
}

static bool has_match(const struct loaded_class *loaded, struct search search)
{
    struct buffer title = {0};
    put_class_title(&title, loaded->name);
    search.class_title = buffer_string(&title);
    sites_lock();
    search.by_name = rules_that_may_match(search.by_name, search.class_title);
    sites_unlock();
    if (search.by_name && loaded->is_prepared) {
        loaded_visit_methods(loaded, match_method, &search);
        search.by_name = 0;
    }
    if (search.by_name || search.by_annotation)
        loaded_visit_constants(loaded, match_constant, &search);
    buffer_free(&title);
    return search.found;
}

static void examine(JNIEnv *jni, const struct loaded_class *loaded, struct pass *pass)
{
    struct search search = {.by_name = pass->by_name, .by_annotation = pass->by_annotation};
    if (has_platform_name(loaded->name))
        search.by_annotation &= ~pass->implied;
    uint64_t key = search.by_annotation ? key_of(jni, loaded, pass) : 0;
    if (map_get(&known_unmarked, key))
        search.by_annotation = 0;
    if (!has_match(loaded, search)) {
        if (key)
            map_put(&pass->unmarked, key, true);
        return;
    }
    sites_lock();
    uint32_t holder = holder_add(loaded->name);
    if (holder)
        holder_needs_rewrite(holder);
    sites_unlock();
}

static struct pass plan_pass(JNIEnv *jni, uint64_t added_rules)
{
    struct pass pass = {0};
    sites_lock();
    pass.by_annotation = added_rules & rules_for_annotations();
    pass.by_name = added_rules & ~pass.by_annotation;
    FOR_EACH_RULE (i, pass.by_annotation) {
        const char *glob = rules.list[i].pattern.glob;
        pass.annotations_hash += XXH3_64bits(glob, strlen(glob));
        pass.implied |= (uint64_t)rules.list[i].is_implied << i;
    }
    sites_unlock();
    if (pass.implied && !annotation_may_be_loaded(jni))
        pass.by_annotation &= ~pass.implied;
    return pass;
}

void matches_find(JNIEnv *jni, uint64_t added_rules)
{
    struct pass pass = plan_pass(jni, added_rules);
    if (!pass.by_name && !pass.by_annotation)
        return;
    struct loaded_classes classes = loaded_list(jni);
    for (size_t i = 0; i < classes.count; i++)
        if (!classes.items[i].is_hidden)
            examine(jni, &classes.items[i], &pass);
    loaded_list_free(jni, &classes);
    if (pass.by_annotation) {
        map_free(&known_unmarked);
        known_unmarked = pass.unmarked;
    }
}
