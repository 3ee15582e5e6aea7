#include "agent/memory/tracked.h"

#include "agent/engine.h"
#include "agent/jvm/jvm.h"
#include "base/map.h"
#include "base/random.h"
#include "schema/event_types.h"
#include "sigsafe/capture.h"

#include <string.h>

enum {
    MAX_OBJECTS = 16384,
    MAX_BYTES = 6 << 20,
    HANDLE_TAG_MASK = 3,
    COLOUR_BITS = 16 /* ZGC leaves these set in a null reference */
};

struct tracked_objects tracked;

static size_t held_bytes;
static _Atomic uint64_t least_bytes; /* that an object must stand for */
static uint32_t horizon;             /* objects with a lower gc_count have faced a collection */
static uint64_t lots;
static ARRAY(jweak) discarded;

bool tracked_draw_lot(uint64_t *bytes, uint64_t *count, uint64_t *random)
{
    uint64_t least = least_bytes;
    if (*bytes >= least)
        return true;
    if (random_below(random, least) >= *bytes)
        return false;
    *count = random_share(random, *count, least, *bytes);
    *bytes = least;
    return true;
}

void tracked_discard(jweak reference)
{
    (void)array_push(&discarded, reference);
}

static size_t size_with(uint32_t depth)
{
    return sizeof(struct tracked_object) + depth * sizeof(uint32_t);
}

static void keep_if(bool (*stays)(struct tracked_object *object))
{
    size_t kept = 0;
    for (size_t i = 0; i < tracked.count; i++) {
        struct tracked_object *object = tracked.items[i];
        if (stays(object)) {
            tracked.items[kept++] = object;
            continue;
        }
        held_bytes -= size_with(object->depth);
        tracked_discard(object->reference);
        free(object);
    }
    tracked.count = kept;
}

static bool fills_share(size_t one_in)
{
    return tracked.count >= MAX_OBJECTS / one_in || held_bytes >= MAX_BYTES / one_in;
}

bool tracked_is_full(void)
{
    return fills_share(1);
}

static bool wins_lot(struct tracked_object *object)
{
    return tracked_draw_lot(&object->bytes, &object->count, &lots);
}

static void thin_out(void)
{
    uint64_t smallest = UINT64_MAX;
    for (size_t i = 0; i < tracked.count; i++)
        if (tracked.items[i]->bytes < smallest)
            smallest = tracked.items[i]->bytes;
    for (uint64_t least = smallest > least_bytes ? smallest : least_bytes;
         tracked.count > MAX_OBJECTS / 4 * 3 || held_bytes > MAX_BYTES / 4 * 3;) {
        least_bytes = least *= 2;
        keep_if(wins_lot);
    }
}

void tracked_add(const struct event *event, jweak reference, uint32_t gc_count)
{
    if (tracked_is_full())
        thin_out();
    const union value *values = event->values;
    struct stack stack = values[SAMPLE_STACK].stack;
    const char *name = values[ALLOC_CLASS].text;
    name = catalog_text(engine_catalog(), name, strlen(name));
    struct tracked_object *object = name ? malloc(size_with(stack.depth)) : NULL;
    if (!object || !array_push(&tracked, object)) {
        capture_count_lost(event->type);
        tracked_discard(reference);
        free(object);
        return;
    }
    *object = (struct tracked_object){.reference = reference,
                                      .bytes = values[SAMPLE_WEIGHT].number,
                                      .count = values[ALLOC_COUNT].number,
                                      .time_ns = event->time_ns,
                                      .class_name = name,
                                      .thread = event->thread,
                                      .labels = event->labels,
                                      .gc_count = gc_count,
                                      .depth = stack.depth};
    if (stack.depth)
        memcpy(object->frames, stack.frames, stack.depth * sizeof *stack.frames);
    held_bytes += size_with(stack.depth);
}

static JNIEnv *sweep_env;
static uint32_t sweep_horizon;

/* A thread that is not attached looks into the reference's slot, which stays where it is. */
static bool is_gone(jweak reference)
{
    if (sweep_env)
        return (*sweep_env)->IsSameObject(sweep_env, reference, NULL);
    uintptr_t slot = (uintptr_t)reference & ~(uintptr_t)HANDLE_TAG_MASK;
    return *(const volatile uintptr_t *)slot >> COLOUR_BITS == 0;
}

/* The collection that took an object began with a pause after it was allocated, so it has examined
 * all that were allocated before the same pause. This holds for concurrent collectors too. */
static bool is_alive(struct tracked_object *object)
{
    if (!is_gone(object->reference)) {
        object->survived = object->gc_count < sweep_horizon;
        return true;
    }
    if (object->gc_count >= horizon)
        horizon = object->gc_count + 1;
    return false;
}

static void delete_discarded(void)
{
    JNIEnv *env = jvm_env();
    while (env && discarded.count)
        (*env)->DeleteWeakGlobalRef(env, discarded.items[--discarded.count]);
}

void tracked_sweep(uint32_t examined_below)
{
    sweep_env = jvm_env();
    if (examined_below > horizon)
        horizon = examined_below;
    /* An object has survived only if it is still there after the collection is known of. */
    for (int pass = 0; pass == 0 || (pass == 1 && sweep_horizon != horizon); pass++) {
        sweep_horizon = horizon;
        keep_if(is_alive);
    }
    delete_discarded();
    if (!fills_share(8))
        least_bytes = least_bytes / 2;
}

static uint32_t move_frame(const struct catalog *old, uint32_t id, struct map *moved)
{
    uint32_t new_id = map_get(moved, id);
    if (new_id)
        return new_id;
    struct frame frame = *catalog_frame(old, id);
    frame.method = catalog_add_method(engine_catalog(), *catalog_method(old, frame.method));
    new_id = frame.method ? catalog_add_frame(engine_catalog(), frame) : 0;
    if (new_id)
        map_put(moved, id, new_id);
    return new_id;
}

static bool move_object(const struct catalog *old, struct tracked_object *object, struct map *moved)
{
    struct catalog *catalog = engine_catalog();
    size_t count;
    const struct label *labels = catalog_labels(old, object->labels, &count);
    object->labels = count ? catalog_add_labels(catalog, labels, count) : 0;
    if (object->thread)
        object->thread = catalog_add_thread(catalog, *catalog_thread(old, object->thread));
    for (uint32_t i = 0; i < object->depth; i++)
        if (!(object->frames[i] = move_frame(old, object->frames[i], moved)))
            return false;
    object->class_name = catalog_text(catalog, object->class_name, strlen(object->class_name));
    return object->class_name;
}

static bool has_name(struct tracked_object *object)
{
    return object->class_name;
}

void tracked_move(const struct catalog *old)
{
    struct map moved = {0};
    for (size_t i = 0; i < tracked.count; i++) {
        if (!move_object(old, tracked.items[i], &moved)) {
            tracked.items[i]->class_name = NULL;
            capture_count_lost(&event_types[EVENT_LIVE]);
        }
    }
    map_free(&moved);
    keep_if(has_name);
}

void tracked_clear(void)
{
    for (size_t i = 0; i < tracked.count; i++)
        tracked.items[i]->class_name = NULL;
    keep_if(has_name);
    array_free(&tracked);
    delete_discarded();
    if (!discarded.count)
        array_free(&discarded);
    least_bytes = 0;
}
