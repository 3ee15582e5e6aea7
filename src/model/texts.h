/* A list of texts that belong to someone else. Zeroed, it is empty. */
#pragma once

#include "model/memory.h"

struct texts {
    const char **items;
    size_t count, capacity;
};

static inline void texts_add(struct texts *texts, const char *text)
{
    must(array_push(texts, text));
}

/* For texts that are equal only when their addresses are, as a catalog's are. */
static inline void texts_add_once(struct texts *texts, const char *text)
{
    for (size_t i = 0; i < texts->count; i++)
        if (texts->items[i] == text)
            return;
    texts_add(texts, text);
}

static inline void texts_free(struct texts *texts)
{
    free((void *)texts->items);
    *texts = (struct texts){0};
}
