#include "model/selection.h"

#include <string.h>

bool selection_has_event(const struct selection *selection, const char *name)
{
    for (size_t i = 0; i < selection->events.count; i++)
        if (strcmp(selection->events.items[i], name) == 0)
            return true;
    return selection->events.count == 0;
}

bool selection_narrows(const struct selection *selection)
{
    return selection_picks_threads(selection) || selection->includes.count ||
           selection->excludes.count || selection->from.anchor || selection->to.anchor;
}

bool selection_picks_threads(const struct selection *selection)
{
    return selection->threads.count || selection->labels.count || selection->slow_calls;
}

void selection_free(struct selection *selection)
{
    struct texts *lists[] = {&selection->events, &selection->threads, &selection->includes,
                             &selection->excludes, &selection->labels};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        texts_free(lists[i]);
}
