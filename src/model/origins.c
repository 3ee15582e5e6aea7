#include "model/origins.h"

#include "model/profile.h"
#include "reader/input.h"

#include <string.h>
#include <sys/stat.h>

struct glance {
    struct profile *profile;
    bool has_enough;
};

/* A process is named before its samples, or never. */
static void take_event(void *context, const struct event *event)
{
    struct glance *glance = context;
    if (glance->has_enough)
        return;
    profile_listener(glance->profile).event(glance->profile, event);
    glance->has_enough = glance->profile->process || event->type->flags & EVENT_SAMPLED;
}

/* Its number in the profile, or 0. What is wrong with a file is reported when it is read whole. */
static uint32_t process_of(struct profile *profile, const char *path)
{
    struct stat file;
    if (strcmp(path, "-") == 0 || stat(path, &file) || !S_ISREG(file.st_mode))
        return 0;
    struct glance glance = {profile, false};
    profile_begin_input(profile, path);
    input_glance(path, profile->catalog, (struct reader_listener){take_event, NULL, &glance},
                 &glance.has_enough);
    return profile->process;
}

bool come_from_one_jvm(const struct texts *paths)
{
    static const struct selection everything;
    struct catalog catalog = {0};
    struct profile *profile = profile_new(&catalog, &everything, (struct needs){.no_stacks = true});
    size_t same = 0;
    while (same < paths->count && process_of(profile, paths->items[same]) == 1)
        same++;
    profile_free(profile);
    catalog_free(&catalog);
    return same == paths->count;
}
