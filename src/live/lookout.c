#include "live/lookout.h"

#include "model/memory.h"

#include <string.h>

bool lookout_may_wait(const struct lookout *lookout)
{
    return lookout->wanted[strspn(lookout->wanted, "0123456789")];
}

static bool is_peer(const struct lookout *lookout, pid_t pid)
{
    for (size_t i = 0; i < lookout->peers.count; i++)
        if (lookout->peers.items[i] == pid)
            return true;
    return false;
}

/* The JVMs with the last one's name and user, but for its peers. */
static struct targets list_namesakes(const struct lookout *lookout)
{
    struct error unused;
    struct targets all = {0};
    targets_list(&all, &unused);
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.items[i].name, lookout->last.name) == 0 &&
            all.items[i].uid == lookout->last.uid && !is_peer(lookout, all.items[i].pid))
            all.items[kept++] = all.items[i];
    all.count = kept;
    return all;
}

bool lookout_find(struct lookout *lookout, struct target *found, struct error *error)
{
    if (!lookout->last.pid)
        return target_find(lookout->wanted, found, error);
    struct targets namesakes = list_namesakes(lookout);
    size_t count = namesakes.count;
    *error = (struct error){""};
    if (count == 1)
        *found = namesakes.items[0];
    else if (count)
        error_set(error, "%zu JVMs have that name; give each its own with -Dsampler.name", count);
    array_free(&namesakes);
    return count == 1;
}

void lookout_note_watched(struct lookout *lookout, const struct target *target)
{
    lookout->last = *target;
    lookout->peers.count = 0;
    struct targets namesakes = list_namesakes(lookout);
    for (size_t i = 0; i < namesakes.count; i++)
        if (namesakes.items[i].pid != target->pid)
            must(array_push(&lookout->peers, namesakes.items[i].pid));
    array_free(&namesakes);
}

void lookout_free(struct lookout *lookout)
{
    array_free(&lookout->peers);
}
