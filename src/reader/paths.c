#include "reader/paths.h"

#include <string.h>

/* Each of the functions that return a number returns 0 after a fault. */

/* A list's part of the pool is full at each power of two. It then moves to the pool's end. */
static uint32_t append(struct path_decoder *paths, struct dictionary *in, struct list *list,
                       uint32_t number)
{
    if (!list->count) {
        list->count = 1;
        return list->first = number;
    }
    uint32_t pooled = list->count - 1;
    if (!(pooled & (pooled - 1))) {
        size_t start = paths->pool.count, end = start + (pooled ? 2 * pooled : 1);
        if (!require(in, array_reserve(&paths->pool, end), FAULT_MEMORY))
            return 0;
        memcpy(paths->pool.items + start, paths->pool.items + list->start, pooled * sizeof number);
        list->start = (uint32_t)start;
        paths->pool.count = end;
    }
    list->count++;
    return paths->pool.items[list->start + pooled] = number;
}

static uint32_t item(const struct path_decoder *paths, struct dictionary *in, struct list list,
                     uint64_t index)
{
    if (!require(in, index < list.count, FAULT_MALFORMED))
        return 0;
    return index ? paths->pool.items[list.start + index - 1] : list.first;
}

static uint32_t take_class(struct path_decoder *paths, struct dictionary *in, uint32_t usual)
{
    uint64_t reference = take(in, COLUMN_REFERENCES);
    if (reference == REFERENCE_USUAL)
        return require(in, usual, FAULT_MALFORMED) ? usual : 0;
    if (reference != REFERENCE_NEW)
        return number_of(in, reference, paths->classes.count);
    struct read_class class = {.holder = take_kept_name(in)};
    class.file = take_kept_name(in);
    return require(in, array_push(&paths->classes, class), FAULT_MEMORY)
               ? (uint32_t)paths->classes.count
               : 0;
}

static uint32_t define_method(struct path_decoder *paths, struct dictionary *in, uint32_t caller)
{
    struct read_method read = {.class = take_class(paths, in, paths->methods.items[caller].class)};
    if (!read.class)
        return 0;
    const struct read_class *class = &paths->classes.items[read.class - 1];
    struct method method = {.holder = use_text(in, class->holder)};
    method.file = use_text(in, class->file);
    method.name = take_kept_name(in);
    method.descriptor = take_kept_name(in);
    read.id = catalog_add_kept_method(in->catalog, method);
    return require(in, read.id && array_push(&paths->methods, read), FAULT_MEMORY)
               ? (uint32_t)paths->methods.count - 1
               : 0;
}

static uint32_t take_callee(struct path_decoder *paths, struct dictionary *in, uint32_t caller)
{
    uint64_t rank = take(in, COLUMN_EDGES);
    if (rank)
        return item(paths, in, paths->methods.items[caller].callees, rank - 1);
    uint64_t reference = take(in, COLUMN_REFERENCES);
    uint32_t number = reference == REFERENCE_NEW
                          ? define_method(paths, in, caller)
                          : number_of(in, reference, paths->methods.count - 1);
    return append(paths, in, &paths->methods.items[caller].callees, number);
}

static struct frame frame_at(const struct path_decoder *paths, struct dictionary *in,
                             struct list frames, uint64_t rank)
{
    uint32_t number = rank ? item(paths, in, frames, rank - 1) : 0;
    return number ? *catalog_frame(in->catalog, paths->frames.items[number].id) : (struct frame){0};
}

/* From calloc, a segment pays only for the pages of a large catalog's ids that it uses. */
static bool make_room_for_id(struct path_decoder *paths, uint32_t id)
{
    if (id < paths->frame_number_count)
        return true;
    size_t count = 2 * (size_t)id + 1024;
    uint32_t *numbers = calloc(count, sizeof *numbers);
    if (!numbers)
        return false;
    for (uint32_t number = 1; number < paths->frames.count; number++)
        numbers[paths->frames.items[number].id] = number;
    free(paths->frame_numbers);
    paths->frame_numbers = numbers;
    paths->frame_number_count = count;
    return true;
}

static uint32_t define_frame(struct path_decoder *paths, struct dictionary *in, uint32_t method,
                             uint64_t twin)
{
    struct read_method *owner = &paths->methods.items[method];
    struct frame frame = frame_at(paths, in, owner->frames, twin ? twin : owner->frames.count);
    uint64_t kind = take(in, COLUMN_KINDS);
    if (!twin) {
        frame.bci = (int32_t)((uint32_t)take(in, COLUMN_BCIS) - 1);
        frame.line += (uint32_t)unzigzag(take(in, COLUMN_LINES));
    }
    if (in->fault || !require(in, kind < FRAME_KIND_COUNT, FAULT_MALFORMED))
        return 0;
    frame.method = owner->id;
    frame.kind = (uint32_t)kind;
    struct read_frame read = {.id = catalog_add_frame(in->catalog, frame), .method = method};
    uint32_t number = (uint32_t)paths->frames.count;
    if (!require(in, read.id && make_room_for_id(paths, read.id), FAULT_MEMORY) ||
        !require(in, !paths->frame_numbers[read.id], FAULT_MALFORMED) /* defined twice */ ||
        !require(in, array_push(&paths->frames, read), FAULT_MEMORY))
        return 0;
    paths->frame_numbers[read.id] = number;
    return append(paths, in, &owner->frames, number);
}

static uint32_t define_edge(struct path_decoder *paths, struct dictionary *in, uint32_t caller)
{
    uint32_t method = take_callee(paths, in, paths->frames.items[caller].method);
    if (!method || in->fault)
        return 0;
    uint64_t code = take(in, COLUMN_EDGES);
    uint32_t number = code & 1 ? item(paths, in, paths->methods.items[method].frames, code / 2)
                               : define_frame(paths, in, method, code / 2);
    return append(paths, in, &paths->frames.items[caller].edges, number);
}

static bool start_graph(struct path_decoder *paths)
{
    paths->path = malloc(STACK_MAX_DEPTH * sizeof *paths->path);
    return paths->path && array_push(&paths->methods, (struct read_method){0}) &&
           array_push(&paths->frames, (struct read_frame){0});
}

struct stack take_path(struct path_decoder *paths, struct dictionary *in, uint32_t caller,
                       uint32_t most)
{
    if (!paths->path && !require(in, start_graph(paths), FAULT_MEMORY))
        return (struct stack){0};
    uint32_t number = caller ? paths->frame_numbers[caller] : 0, depth = 0;
    for (uint64_t step; (step = take(in, COLUMN_PATHS)) != STEP_END;) {
        number = step == STEP_NEW
                     ? define_edge(paths, in, number)
                     : item(paths, in, paths->frames.items[number].edges, step - STEP_FIRST);
        if (!number || !require(in, depth < most, FAULT_DEPTH))
            break;
        paths->path[depth++] = paths->frames.items[number].id;
    }
    return (struct stack){paths->path, depth};
}

size_t path_decoder_bytes(const struct path_decoder *paths)
{
    return array_bytes(&paths->frames) + array_bytes(&paths->methods) +
           array_bytes(&paths->classes) + array_bytes(&paths->pool);
}

void path_decoder_free(struct path_decoder *paths)
{
    free(paths->frames.items);
    free(paths->methods.items);
    free(paths->classes.items);
    free(paths->pool.items);
    free(paths->frame_numbers);
    free(paths->path);
    *paths = (struct path_decoder){0};
}
