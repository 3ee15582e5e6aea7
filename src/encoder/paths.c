#include "encoder/paths.h"

enum {
    MOST_FRAMES_SEARCHED = 64 /* of a method, for one at the same place in another tier */
};

/* Each of the functions that return a number returns 0 when memory runs out. */

static uint32_t put_class(struct path_encoder *paths, struct definitions *out,
                          const struct method *method, uint32_t usual)
{
    const char *key[] = {method->holder, method->file};
    uint32_t known = intern_count(&paths->classes);
    uint32_t number = intern_add(&paths->classes, (const void *)key, sizeof key);
    put(out, COLUMN_REFERENCES,
        number == usual ? REFERENCE_USUAL : reference_to(number > known ? 0 : number));
    if (number > known) {
        put_text(out, method->holder);
        put_text(out, method->file);
    }
    return number;
}

static uint32_t define_method(struct path_encoder *paths, struct definitions *out, uint32_t caller,
                              uint32_t id)
{
    const struct method *method = catalog_method(out->catalog, id);
    struct written_method written = {
        .class = put_class(paths, out, method, paths->methods.items[caller].class)};
    put_text(out, method->name);
    put_text(out, method->descriptor);
    uint32_t number = (uint32_t)paths->methods.count;
    bool whole = written.class && array_push(&paths->methods, written) &&
                 map_put(&paths->method_numbers, id, number);
    return whole ? number : 0;
}

/* Names a method by its rank among those that the method `caller` has called. */
static uint32_t put_callee(struct path_encoder *paths, struct definitions *out, uint32_t caller,
                           uint32_t id)
{
    uint32_t number = map_get(&paths->method_numbers, id);
    uint32_t rank = map_get(&paths->callee_ranks, map_pair(caller, number));
    put(out, COLUMN_EDGES, rank);
    if (rank)
        return number;
    put(out, COLUMN_REFERENCES, reference_to(number));
    if (!number)
        number = define_method(paths, out, caller, id);
    rank = ++paths->methods.items[caller].callee_count;
    return map_put(&paths->callee_ranks, map_pair(caller, number), rank) ? number : 0;
}

/* The rank of a frame of the method that differs in nothing but its kind, or 0. */
static uint32_t rank_of_twin(const struct path_encoder *paths, const struct catalog *catalog,
                             uint32_t newest, const struct frame *frame)
{
    const struct written_frame *written = &paths->frames.items[newest];
    for (int i = 0; written->rank && i < MOST_FRAMES_SEARCHED; i++) {
        const struct frame *other = catalog_frame(catalog, written->id);
        if (other->bci == frame->bci && other->line == frame->line)
            return written->rank;
        written = &paths->frames.items[written->older];
    }
    return 0;
}

static bool define_frame(struct path_encoder *paths, struct definitions *out, uint32_t method,
                         uint32_t id)
{
    const struct frame *frame = catalog_frame(out->catalog, id);
    uint32_t older = paths->methods.items[method].newest_frame;
    uint32_t twin = rank_of_twin(paths, out->catalog, older, frame);
    put(out, COLUMN_EDGES, 2 * (uint64_t)twin);
    put(out, COLUMN_KINDS, frame->kind);
    if (!twin) {
        uint32_t line =
            older ? catalog_frame(out->catalog, paths->frames.items[older].id)->line : 0;
        put(out, COLUMN_BCIS, (uint32_t)frame->bci + 1);
        put(out, COLUMN_LINES, zigzag((int32_t)(frame->line - line)));
    }
    struct written_frame written = {id, method, older, paths->frames.items[older].rank + 1, 0};
    uint32_t number = (uint32_t)paths->frames.count;
    paths->methods.items[method].newest_frame = number;
    return array_push(&paths->frames, written) && map_put(&paths->frame_numbers, id, number);
}

static bool define_edge(struct path_encoder *paths, struct definitions *out, uint32_t caller_id,
                        uint32_t id)
{
    if (!id) /* the catalog ran out of memory */
        return false;
    struct written_frame *caller = &paths->frames.items[map_get(&paths->frame_numbers, caller_id)];
    uint32_t method =
        put_callee(paths, out, caller->method, catalog_frame(out->catalog, id)->method);
    if (!method || !map_put(&paths->edge_ranks, map_pair(caller_id, id), ++caller->edge_count))
        return false;
    uint32_t number = map_get(&paths->frame_numbers, id);
    if (!number)
        return define_frame(paths, out, method, id);
    put(out, COLUMN_EDGES, 2 * (uint64_t)paths->frames.items[number].rank - 1);
    return true;
}

bool put_path(struct path_encoder *paths, struct definitions *out, struct stack stack,
              uint32_t start)
{
    if (!paths->frames.count && !(array_push(&paths->methods, (struct written_method){0}) &&
                                  array_push(&paths->frames, (struct written_frame){0})))
        return false;
    uint32_t caller = start ? stack.frames[start - 1] : 0;
    for (uint32_t i = start; i < stack.depth; caller = stack.frames[i++]) {
        uint32_t rank = map_get(&paths->edge_ranks, map_pair(caller, stack.frames[i]));
        put(out, COLUMN_PATHS, STEP_NEW + rank);
        if (!rank && !define_edge(paths, out, caller, stack.frames[i]))
            return false;
    }
    put(out, COLUMN_PATHS, STEP_END);
    return true;
}

size_t path_encoder_bytes(const struct path_encoder *paths)
{
    return map_bytes(&paths->edge_ranks) + map_bytes(&paths->callee_ranks) +
           map_bytes(&paths->frame_numbers) + map_bytes(&paths->method_numbers) +
           array_bytes(&paths->frames) + array_bytes(&paths->methods) +
           intern_bytes(&paths->classes);
}

void path_encoder_free(struct path_encoder *paths)
{
    map_free(&paths->edge_ranks);
    map_free(&paths->callee_ranks);
    map_free(&paths->frame_numbers);
    map_free(&paths->method_numbers);
    array_free(&paths->frames);
    array_free(&paths->methods);
    intern_free(&paths->classes);
}
