#include "schema/catalog.h"

#include <string.h>

const char *catalog_text(struct catalog *catalog, const char *text, size_t size)
{
    uint32_t id = intern_add(&catalog->texts, text, size);
    return id ? intern_get(&catalog->texts, id) : NULL;
}

/* Records are interned by their bytes, so their texts must first be the catalog's own. */
static bool own(struct catalog *catalog, const char **text)
{
    *text = catalog_text(catalog, *text, strlen(*text));
    return *text != NULL;
}

uint32_t catalog_add_method(struct catalog *catalog, struct method method)
{
    if (!own(catalog, &method.holder) || !own(catalog, &method.name) ||
        !own(catalog, &method.descriptor) || !own(catalog, &method.file))
        return 0;
    return catalog_add_kept_method(catalog, method);
}

uint32_t catalog_add_kept_method(struct catalog *catalog, struct method method)
{
    return intern_add(&catalog->methods, &method, sizeof method);
}

uint32_t catalog_add_frame(struct catalog *catalog, struct frame frame)
{
    return frame.method ? intern_add(&catalog->frames, &frame, sizeof frame) : 0;
}

uint32_t catalog_add_symbol(struct catalog *catalog, enum frame_kind kind, const char *name,
                            const char *file)
{
    uint32_t method = catalog_add_method(catalog, (struct method){"", name, "", file});
    return catalog_add_frame(catalog, (struct frame){.method = method, .kind = kind, .bci = -1});
}

uint32_t catalog_add_thread(struct catalog *catalog, struct thread_identity thread)
{
    return own(catalog, &thread.name) ? intern_add(&catalog->threads, &thread, sizeof thread) : 0;
}

uint32_t catalog_add_labels(struct catalog *catalog, const struct label *labels, size_t count)
{
    struct label *owned = count ? calloc(count, sizeof *owned) : NULL;
    bool whole = owned != NULL;
    for (size_t i = 0; whole && i < count; i++) {
        owned[i] = labels[i];
        whole = own(catalog, &owned[i].key) && own(catalog, &owned[i].value);
    }
    uint32_t id = whole ? intern_add(&catalog->label_sets, owned, count * sizeof *owned) : 0;
    free(owned);
    return id;
}

size_t catalog_bytes(const struct catalog *catalog)
{
    return intern_bytes(&catalog->texts) + intern_bytes(&catalog->methods) +
           intern_bytes(&catalog->frames) + intern_bytes(&catalog->threads) +
           intern_bytes(&catalog->label_sets);
}

void catalog_free(struct catalog *catalog)
{
    intern_free(&catalog->texts);
    intern_free(&catalog->methods);
    intern_free(&catalog->frames);
    intern_free(&catalog->threads);
    intern_free(&catalog->label_sets);
}
