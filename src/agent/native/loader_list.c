#include "agent/native/loader_list.h"

#include <string.h>

enum {
    FIRST_ENTRIES = 32,
    PATH_BYTES_PER_ENTRY = 128
};

static int copy_counts(struct dl_phdr_info *info, size_t info_size, void *counts)
{
    (void)info_size;
    *(struct loader_counts *)counts = (struct loader_counts){info->dlpi_adds, info->dlpi_subs};
    return 1;
}

struct loader_counts loader_counts(void)
{
    struct loader_counts counts = {0};
    dl_iterate_phdr(copy_counts, &counts);
    return counts;
}

/* Stops when the list is full. It must not allocate: an allocator that records stacks takes the
 * loader's lock while it holds its own. */
static int copy_entry(struct dl_phdr_info *info, size_t info_size, void *context)
{
    struct loader_list *list = context;
    copy_counts(info, info_size, &list->counts);
    size_t path_size = strlen(info->dlpi_name) + 1;
    if (list->entries.count == list->entries.capacity ||
        path_size > list->paths.capacity - list->paths.count)
        return 1;
    struct loader_entry *entry = &list->entries.items[list->entries.count];
    if (image_describe(&entry->image, info)) {
        entry->path = memcpy(list->paths.items + list->paths.count, info->dlpi_name, path_size);
        list->paths.count += path_size;
        list->entries.count++;
    }
    return 0;
}

bool loader_list_take(struct loader_list *list)
{
    for (size_t room = FIRST_ENTRIES;; room *= 4) {
        list->entries.count = list->paths.count = 0;
        if (!array_reserve(&list->entries, room) ||
            !array_reserve(&list->paths, room * PATH_BYTES_PER_ENTRY))
            return false;
        if (!dl_iterate_phdr(copy_entry, list))
            return true;
    }
}

void loader_list_free(struct loader_list *list)
{
    array_free(&list->entries);
    array_free(&list->paths);
}
