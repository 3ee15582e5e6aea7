#include "agent/trace/rounds.h"

#include "agent/trace/review.h"
#include "agent/trace/sites.h"
#include "schema/event_types.h"

static void note_refusal(jclass class)
{
    struct loaded_class loaded;
    if (!loaded_describe(class, &loaded))
        return;
    sites_lock();
    uint32_t id = holder_at(holder_find(loaded.name))->first_site;
    for (; id; id = sites[id].next_in_holder)
        if (sites[id].state)
            site_set_state(&sites[id], TRACED_LEFT_ALONE, "the JVM would not redefine its class");
    sites_unlock();
    jvm_deallocate(loaded.signature);
}

/* One class that the JVM refuses fails the whole batch, which is then halved. */
static void retransform(const jclass *classes, size_t count)
{
    if (!count || !(*trace_jvmti)->RetransformClasses(trace_jvmti, (jint)count, classes))
        return;
    if (count == 1) {
        note_refusal(*classes);
        return;
    }
    retransform(classes, count / 2);
    retransform(classes + count / 2, count - count / 2);
}

struct class_list {
    jclass *items;
    size_t count, capacity;
};

static struct class_list classes_due(const struct loaded_classes *classes, uint32_t round,
                                     bool for_review)
{
    struct class_list due = {0};
    sites_lock();
    for (size_t i = 0; i < classes->count; i++) {
        const struct loaded_class *loaded = &classes->items[i];
        const struct holder *holder = holder_at(holder_find(loaded->name));
        if ((for_review ? holder->review_round : holder->rewrite_round) == round &&
            !array_push(&due, loaded->class))
            break;
    }
    sites_unlock();
    return due;
}

static bool extends_any(JNIEnv *jni, jclass class, const struct class_list *types)
{
    for (size_t i = 0; i < types->count; i++)
        if ((*jni)->IsAssignableFrom(jni, class, types->items[i]))
            return true;
    return false;
}

static void review_subtypes(JNIEnv *jni, const struct loaded_classes *classes, uint32_t round)
{
    struct class_list types = classes_due(classes, round, true);
    sites_lock();
    bool with_platform = rules.in_platform;
    sites_unlock();
    for (size_t i = 0; types.count && i < classes->count; i++) {
        const struct loaded_class *loaded = &classes->items[i];
        if (loaded->is_prepared && (with_platform || !loaded_in_platform(jni, loaded)) &&
            extends_any(jni, loaded->class, &types))
            review_class(jni, loaded);
    }
    array_free(&types);
}

/* The list is let go first: -Xcheck:jni would count its references against the class hook. */
static void rewrite_classes(JNIEnv *jni, uint32_t round)
{
    struct loaded_classes classes = loaded_list(jni);
    struct class_list batch = classes_due(&classes, round, false);
    size_t count = 0;
    for (size_t i = 0; i < batch.count; i++) {
        jboolean is_modifiable = false;
        (*trace_jvmti)->IsModifiableClass(trace_jvmti, batch.items[i], &is_modifiable);
        jclass class = is_modifiable ? (*jni)->NewGlobalRef(jni, batch.items[i]) : NULL;
        if (class)
            batch.items[count++] = class;
    }
    loaded_list_free(jni, &classes);
    retransform(batch.items, count);
    while (count)
        (*jni)->DeleteGlobalRef(jni, batch.items[--count]);
    array_free(&batch);
}

static uint32_t begin_half(uint32_t (*begin)(void))
{
    sites_lock();
    uint32_t round = begin();
    sites_unlock();
    return round;
}

void rounds_run(JNIEnv *jni, bool to_the_end)
{
    for (bool again = true; again;) {
        uint32_t round = begin_half(sites_begin_reviews);
        if (round) {
            struct loaded_classes classes = loaded_list(jni);
            review_subtypes(jni, &classes, round);
            loaded_list_free(jni, &classes);
        }
        /* Listed anew, since another thread may have marked a class that it has just loaded. */
        if ((round = begin_half(sites_begin_rewrites)))
            rewrite_classes(jni, round);
        sites_lock();
        sites_end_round();
        again = sites_unsettled && (to_the_end || rules.has_urgent_sites);
        sites_unlock();
    }
}
