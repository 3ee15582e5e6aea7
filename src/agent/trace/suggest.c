#include "agent/trace/suggest.h"

#include "agent/trace/loaded.h"
#include "agent/trace/sites.h"
#include "base/mutf8.h"
#include "base/nearest.h"

#include <stdio.h>

enum {
    SUGGESTIONS = 3,
    NAME_BYTES = 320,
    FAR = 1000
};

struct suggestion {
    size_t distance;
    char name[NAME_BYTES];
};

struct search {
    struct trace_pattern pattern;
    char class_part[TRACE_PATTERN_BYTES];
    const char *method_part;
    struct suggestion best[SUGGESTIONS]; /* the nearest first */
    struct buffer name;                  /* starts with the title of the class at hand */
    size_t title_size, class_distance;
};

static void offer(struct search *search, size_t distance)
{
    const char *name = buffer_string(&search->name);
    size_t at = SUGGESTIONS;
    for (size_t i = 0; i < SUGGESTIONS; i++)
        if (search->name.size >= NAME_BYTES || strcmp(search->best[i].name, name) == 0)
            return;
    for (; at && distance < search->best[at - 1].distance; at--)
        if (at < SUGGESTIONS)
            search->best[at] = search->best[at - 1];
    if (at < SUGGESTIONS) {
        search->best[at].distance = distance;
        memcpy(search->best[at].name, name, search->name.size + 1);
    }
}

static const char *simple_name(const char *name)
{
    const char *simple = name;
    for (; *name; name++)
        if (*name == '.' || *name == '$')
            simple = name + 1;
    return simple;
}

/* Allows for a slip in the name, a wrong or missing package, and a shell that ate "$Nested". */
static size_t class_distance(const char *typed, const char *title)
{
    if (trace_glob_matches(typed, title))
        return 0;
    size_t size = strlen(typed);
    if (strncmp(title, typed, size) == 0 && title[size] == '$')
        return 1;
    size_t distance = edit_distance(simple_name(typed), simple_name(title));
    if (distance > 1 + strlen(simple_name(typed)) / 5)
        return FAR;
    return 1 + distance + (edit_distance(typed, title) > distance + 2);
}

static void offer_method(void *context, struct method_name method, jint access)
{
    (void)access;
    struct search *search = context;
    search->name.size = search->title_size;
    buffer_byte(&search->name, '.');
    mutf8_append(&search->name, method.name.bytes, method.name.size);
    const char *name = buffer_string(&search->name);
    if (search->name.failed)
        return;
    name += search->title_size + 1;
    offer(search, search->class_distance + (trace_glob_matches(search->method_part, name)
                                                ? 0
                                                : edit_distance(search->method_part, name)));
}

static void offer_class(struct search *search, const struct loaded_class *loaded)
{
    search->name.size = 0;
    put_class_title(&search->name, loaded->name);
    search->title_size = search->name.size;
    size_t distance = class_distance(search->pattern.glob, buffer_string(&search->name));
    if (distance && distance < FAR)
        offer(search, distance);
    if (search->pattern.is_annotation)
        return;
    search->class_distance = class_distance(search->class_part, buffer_string(&search->name));
    if (search->class_distance < FAR)
        loaded_visit_methods(loaded, offer_method, search);
}

static void suggest(struct search *search, const struct loaded_classes *classes, struct buffer *out)
{
    memcpy(search->class_part, search->pattern.glob, sizeof search->class_part);
    char *dot = strrchr(search->class_part, '.');
    search->method_part = dot ? dot + 1 : search->pattern.glob;
    if (dot)
        *dot = 0;
    for (size_t i = 0; i < SUGGESTIONS; i++)
        search->best[i].distance = FAR;
    for (size_t i = 0; i < classes->count; i++)
        if (!classes->items[i].is_hidden)
            offer_class(search, &classes->items[i]);
    for (size_t i = 0; i < SUGGESTIONS && search->best[i].distance < FAR; i++)
        if (search->best[i].distance <= search->best[0].distance + 2)
            buffer_printf(out, "%s%s%s", i ? ", " : "", search->pattern.is_annotation ? "@" : "",
                          search->best[i].name);
    buffer_free(&search->name);
}

void suggest_for_misses(JNIEnv *jni)
{
    struct loaded_classes classes = {0};
    sites_lock();
    FOR_EACH_RULE (index, rules.active) {
        struct rule *rule = &rules.list[index];
        if (rule->has_matched || rule->is_implied)
            continue;
        struct search search = {.pattern = rule->pattern};
        struct buffer names = {0};
        sites_unlock();
        if (!classes.has_frame)
            classes = loaded_list(jni);
        suggest(&search, &classes, &names);
        sites_lock();
        snprintf(rule->suggestion, sizeof rule->suggestion, "%s", buffer_string(&names));
        buffer_free(&names);
    }
    sites_unlock();
    loaded_list_free(jni, &classes);
}
