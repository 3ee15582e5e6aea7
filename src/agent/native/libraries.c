#include "agent/native/libraries.h"

#include "agent/native/loader_list.h"
#include "base/mutf8.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

/* A sample carries no more than an address. When libraries come and go between two scans, one that
 * looks unchanged may have been away while another ran in its place. A library that arrives late
 * is therefore believed only in quiet rounds, until there have been this many in a row. */
enum {
    PROBATION_ROUNDS = 8
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct known_libraries {
    ARRAY(struct library *) all; /* the unloaded ones too, until they are freed */
    ARRAY(struct code_map *) old_maps;
    struct library *lasting; /* never freed early */
    struct loader_counts counts;
    uint64_t round;
    uint64_t unsettled_until_round;
    bool missed_owner; /* an address had none since the last library arrived */
    bool cache_is_stale;
} known;

static void free_library(struct library *library)
{
    for (size_t i = 0; library->code.pages && i < library_page_count(library); i++) {
        struct rule_page *page = atomic_load(&library->code.pages[i]);
        if (page != &rule_page_asked)
            free(page);
    }
    free(library->code.pages);
    symbols_free(&library->symbols);
    free(library->path);
    free(library->name);
    free(library);
}

static char *display_name(const char *path)
{
    const char *base = *path ? basename(path) : program_invocation_short_name;
    struct buffer text = {0};
    mutf8_append(&text, base, strlen(base));
    char *name = strdup(buffer_string(&text));
    buffer_free(&text);
    return name;
}

static void make_lasting(struct library *library)
{
    known.lasting = library;
    native_rules.lasting_copy = library->code;
    atomic_store(&native_rules.lasting, &library->code);
}

static struct library *add_library(const struct loader_entry *entry)
{
    struct library *library = calloc(1, sizeof *library);
    if (!library)
        return NULL;
    library->image = entry->image;
    library->path = strdup(*entry->path ? entry->path : "/proc/self/exe");
    library->name = display_name(entry->path);
    library->code.start = entry->image.code_start - entry->image.code_start % RULE_PAGE_BYTES;
    library->code.end = entry->image.code_end;
    library->code.pages = calloc(library_page_count(library), sizeof *library->code.pages);
    if (!library->path || !library->name || !library->code.pages ||
        !array_push(&known.all, library)) {
        free_library(library);
        return NULL;
    }
    library->settled_round = known.counts.loads ? known.round + PROBATION_ROUNDS : 0;
    library->is_jvm = !strcmp(library->name, "libjvm.so");
    library->code.keeps_frame_pointers = library->is_jvm;
    if (library->is_jvm && !known.lasting)
        make_lasting(library);
    return library;
}

static struct library *find_loaded(const struct code_map *map, const struct loader_entry *entry)
{
    struct native_code *code = map ? code_map_find(map, entry->image.code_start) : NULL;
    struct library *library = library_of(code);
    bool same = library && image_equals(&library->image, &entry->image) &&
                (!*entry->path || !strcmp(library->path, entry->path));
    return same ? library : NULL;
}

static int compare_ranges(const void *left, const void *right)
{
    uintptr_t one = ((const struct code_range *)left)->end;
    uintptr_t other = ((const struct code_range *)right)->end;
    return (one > other) - (one < other);
}

static void clear_cache(void)
{
    for (size_t i = 0; i < COUNT_OF(rule_cache); i++)
        if (atomic_load_explicit(&rule_cache[i], memory_order_relaxed))
            atomic_store_explicit(&rule_cache[i], 0, memory_order_relaxed);
}

/* Libraries from `first_new` on arrived in this scan. */
static void note_unloads(uint64_t unloads, size_t first_new)
{
    uint64_t next_round = known.round + 1;
    uint64_t noticed = 0;
    for (size_t i = 0; i < first_new; i++) {
        struct library *library = known.all.items[i];
        if (!library->listed && !library->last_round) {
            library->last_round = next_round;
            noticed++;
            if (library == known.lasting)
                atomic_store(&native_rules.lasting, NULL);
        }
    }
    for (size_t i = 0; unloads > noticed && i < known.all.count; i++) {
        struct library *library = known.all.items[i];
        /* To leave and come back around another library takes two unloads. */
        bool may_have_left = unloads - noticed >= 2 && known.round < library->settled_round;
        if (i >= first_new || library->last_round || may_have_left)
            library->doubtful_until_round = next_round;
        if (may_have_left)
            library->settled_round = known.round + PROBATION_ROUNDS;
    }
    known.unsettled_until_round = next_round + 1;
    if (noticed) {
        known.cache_is_stale = true;
        clear_cache();
    }
}

static void publish(const struct loader_list *list)
{
    struct code_map *old = atomic_load(&native_rules.map);
    struct code_map *map = malloc(sizeof *map + list->entries.count * sizeof *map->ranges);
    if (!map || (old && !array_push(&known.old_maps, old))) {
        free(map);
        return;
    }
    size_t first_new = known.all.count;
    for (size_t i = 0; i < first_new; i++)
        known.all.items[i]->listed = false;
    map->count = 0;
    for (size_t i = 0; i < list->entries.count; i++) {
        struct library *library = find_loaded(old, &list->entries.items[i]);
        library = library ? library : add_library(&list->entries.items[i]);
        if (library) {
            library->listed = true;
            map->ranges[map->count++] = (struct code_range){library->code.end, &library->code};
        }
    }
    qsort(map->ranges, map->count, sizeof *map->ranges, compare_ranges);
    atomic_store(&native_rules.map, map);

    if (old && (list->counts.unloads != known.counts.unloads || map->count < old->count))
        note_unloads(list->counts.unloads - known.counts.unloads, first_new);
    else if (known.missed_owner && known.unsettled_until_round <= known.round)
        known.unsettled_until_round = known.round + 1;
    known.missed_owner = false;
    known.counts = list->counts;
}

static void scan(void)
{
    struct loader_counts counts = loader_counts();
    if (counts.loads == known.counts.loads && counts.unloads == known.counts.unloads)
        return;
    struct loader_list list = {0};
    if (loader_list_take(&list))
        publish(&list);
    loader_list_free(&list);
}

void libraries_scan(void)
{
    pthread_mutex_lock(&lock);
    scan();
    pthread_mutex_unlock(&lock);
}

static bool is_current(const struct library *library)
{
    return !library->last_round || known.round <= library->last_round;
}

/* Needs the code map to have been without readers since it was last replaced. */
static void free_unreachable(void)
{
    while (known.old_maps.count)
        free(known.old_maps.items[--known.old_maps.count]);
    size_t kept = 0;
    for (size_t i = 0; i < known.all.count; i++) {
        if (is_current(known.all.items[i]) || known.all.items[i] == known.lasting)
            known.all.items[kept++] = known.all.items[i];
        else
            free_library(known.all.items[i]);
    }
    known.all.count = kept;
    if (known.cache_is_stale)
        clear_cache();
    known.cache_is_stale = false;
}

bool libraries_next_round(void)
{
    pthread_mutex_lock(&lock);
    scan();
    known.round++;
    bool unsettled = known.round <= known.unsettled_until_round;
    if ((unsettled || known.old_maps.count) && !atomic_load(&native_rules.readers))
        free_unreachable();
    pthread_mutex_unlock(&lock);
    return unsettled;
}

/* Counts the distinct candidates; one in doubt stands for itself and for those we never saw. */
static size_t find_owners(uintptr_t address, struct library **owner)
{
    size_t count = 0;
    for (size_t i = 0; i < known.all.count; i++) {
        struct library *library = known.all.items[i];
        if (address < library->code.start || address >= library->code.end || !is_current(library))
            continue;
        count += !count || !image_equals(&library->image, &(*owner)->image);
        count += library->doubtful_until_round && known.round <= library->doubtful_until_round;
        *owner = library;
    }
    return count;
}

struct library *libraries_owner(uintptr_t address)
{
    pthread_mutex_lock(&lock);
    struct library *owner = NULL;
    size_t count = find_owners(address, &owner);
    if (!count) {
        scan();
        count = find_owners(address, &owner);
    }
    known.missed_owner |= !count;
    pthread_mutex_unlock(&lock);
    return count == 1 ? owner : NULL;
}

void libraries_free(void)
{
    atomic_store(&native_rules.lasting, NULL);
    free(atomic_exchange(&native_rules.map, NULL));
    known.cache_is_stale = true;
    free_unreachable();
    for (size_t i = 0; i < known.all.count; i++)
        free_library(known.all.items[i]);
    array_free(&known.all);
    array_free(&known.old_maps);
    known = (struct known_libraries){0};
}
