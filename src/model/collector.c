#include "model/collector.h"

#include "schema/stack.h"

#include <string.h>

enum {
    PATH_COUNT = 16
};

#define MOST_WEIGHT ((uint64_t)INT64_MAX) /* of a series: 292 years, or 8 EiB */

/* A thread's next stack mostly begins like its last, so that part of the tree is not walked again.
 */
struct path {
    uint32_t base;
    uint32_t context; /* the last sample's, or 0 */
    ARRAY(uint32_t) frames, nodes;
};

struct collector {
    struct path paths[PATH_COUNT];
    /* Most stacks have one context. These hold a cell's index plus one. */
    ARRAY(uint32_t) first_cells; /* by node */
    struct map later_cells;      /* by node and context */
    ARRAY(uint32_t) reversed;
    ARRAY(uint32_t) thread_functions; /* by thread */
};

static void fill_series(struct series *series, size_t moment_limit)
{
    tree_init(&series->tree);
    series->timeline.limit = moment_limit;
    series->collector = allocate(1, sizeof *series->collector);
}

static void empty_series(struct series *series)
{
    struct collector *collector = series->collector;
    for (size_t i = 0; i < PATH_COUNT; i++) {
        array_free(&collector->paths[i].frames);
        array_free(&collector->paths[i].nodes);
    }
    array_free(&collector->reversed);
    array_free(&collector->thread_functions);
    array_free(&collector->first_cells);
    map_free(&collector->later_cells);
    free(collector);
    tree_free(&series->tree);
    array_free(&series->cells);
    array_free(&series->timeline.moments);
}

struct series *series_new(const char *name, size_t moment_limit)
{
    struct series *series = allocate(1, sizeof *series);
    series->name = series->label = name;
    fill_series(series, moment_limit);
    return series;
}

void series_clear(struct series *series, size_t moment_limit)
{
    empty_series(series);
    series->samples = series->partial = series->weight = series->unsampled_weight = 0;
    series->timeline.slice_ns = 0;
    fill_series(series, moment_limit);
}

void series_free(struct series *series)
{
    empty_series(series);
    free(series);
}

static inline uint32_t descend(struct tree *tree, uint32_t parent, uint32_t function, uint32_t kind)
{
    uint32_t node = tree_child(tree, parent, function);
    tree->nodes.items[node].kinds |= 1U << kind;
    return node;
}

/* Below a node without children every frame is a new node, and most nodes are made this way. */
static uint32_t add_branch(struct tree *tree, struct functions *functions, uint32_t parent,
                           struct stack rest, uint32_t *added)
{
    size_t count = tree->nodes.count + rest.depth;
    if (count > tree->nodes.capacity)
        tree_grow(tree, count);
    struct node *nodes = tree->nodes.items;
    uint32_t node = nodes[parent].first_child = (uint32_t)tree->nodes.count;
    uint32_t depth = nodes[parent].depth;
    for (uint32_t i = 0; i < rest.depth; i++) {
        struct frame_name name = name_of_frame(functions, rest.frames[i]);
        nodes[node] = (struct node){parent, name.function, node + 1, ++depth, 1U << name.kind};
        added[i] = parent = node++;
    }
    nodes[parent].first_child = 0;
    tree->nodes.count = count;
    return parent;
}

static uint32_t add_frames(struct tree *tree, struct functions *functions, struct path *path,
                           uint32_t base, struct stack stack)
{
    struct stack last = {path->frames.items, path->base == base ? (uint32_t)path->frames.count : 0};
    size_t shared = stack_shared_depth(last, stack);
    must(array_reserve(&path->frames, stack.depth) && array_reserve(&path->nodes, stack.depth));
    uint32_t node = shared ? path->nodes.items[shared - 1] : base;
    size_t at = shared;
    for (; at < stack.depth && tree->nodes.items[node].first_child; at++) {
        struct frame_name name = name_of_frame(functions, stack.frames[at]);
        path->nodes.items[at] = node = descend(tree, node, name.function, name.kind);
    }
    if (at < stack.depth)
        node = add_branch(tree, functions, node,
                          (struct stack){stack.frames + at, stack.depth - (uint32_t)at},
                          path->nodes.items + at);
    memcpy(path->frames.items + shared, stack.frames + shared,
           (stack.depth - shared) * sizeof *stack.frames);
    path->base = base;
    path->frames.count = stack.depth;
    return node;
}

uint32_t profile_add_stack(struct profile *profile, struct stack stack)
{
    uint32_t node = 0;
    for (uint32_t i = 0; i < stack.depth; i++) {
        struct frame_name name = name_of_frame(&profile->functions, stack.frames[i]);
        node = descend(&profile->stacks, node, name.function, name.kind);
    }
    return node;
}

static uint32_t thread_function(struct collector *collector, struct profile *profile,
                                uint32_t thread)
{
    array_extend(&collector->thread_functions, (size_t)thread + 1);
    uint32_t *known = &collector->thread_functions.items[thread];
    if (!*known) {
        struct buffer name = {0};
        buffer_printf(&name, "[%s]", thread_name(profile->catalog, thread));
        struct function function = {buffer_string(&name), "", .kind = FUNCTION_THREAD};
        must(!name.failed);
        *known = functions_add(&profile->functions, function);
        buffer_free(&name);
    }
    return *known;
}

static struct stack reverse(struct collector *collector, struct stack stack)
{
    must(array_reserve(&collector->reversed, stack.depth));
    for (uint32_t i = 0; i < stack.depth; i++)
        collector->reversed.items[i] = stack.frames[stack.depth - 1 - i];
    return (struct stack){collector->reversed.items, stack.depth};
}

static uint32_t add_stack(struct series *series, struct profile *profile,
                          const struct sample *sample)
{
    struct collector *collector = series->collector;
    struct tree *tree = &series->tree;
    uint32_t thread = sample->event->thread;
    struct stack stack = sample->event->values[SAMPLE_STACK].stack;
    bool reversed = profile->selection->reverse && !profile->needs.callers_first;
    uint32_t node = 0;
    if (profile->selection->thread_roots)
        node = descend(tree, node, thread_function(collector, profile, thread), FUNCTION_THREAD);
    if (sample->leaf && reversed)
        node = descend(tree, node, sample->leaf, FUNCTION_CLASS);
    if (stack.depth) {
        node = add_frames(tree, &profile->functions, &collector->paths[thread % PATH_COUNT], node,
                          reversed ? reverse(collector, stack) : stack);
    } else {
        struct function none = {"[no stack]", "", .kind = FRAME_MARKER};
        node = descend(tree, node, functions_add(&profile->functions, none), FRAME_MARKER);
    }
    return sample->leaf && !reversed ? descend(tree, node, sample->leaf, FUNCTION_CLASS) : node;
}

/* Adds to the series' figures, and returns how many samples were taken for this event. */
static uint64_t count_sample(struct series *series, const struct catalog *catalog,
                             const struct sample *sample)
{
    const union value *values = sample->event->values;
    struct stack stack = values[SAMPLE_STACK].stack;
    const struct frame *root = stack.depth ? catalog_frame(catalog, stack.frames[0]) : NULL;
    const char *marker =
        root && root->kind == FRAME_MARKER ? catalog_method(catalog, root->method)->name : NULL;
    series->weight += values[SAMPLE_WEIGHT].number;
    if (marker && strcmp(marker, MARKER_UNSAMPLED) == 0) {
        series->unsampled_weight += values[SAMPLE_WEIGHT].number;
        return 0;
    }
    uint64_t samples = sample->layout->samples < 0 ? 1 : values[sample->layout->samples].number;
    series->samples += samples;
    if ((!root && !series->is_custom) ||
        (marker && (strcmp(marker, MARKER_TRUNCATED) == 0 || strcmp(marker, MARKER_FROZEN) == 0 ||
                    strstr(marker, MARKER_UNWALKABLE_PREFIX) == marker)))
        series->partial += samples;
    return samples;
}

/* Adds the cell if none has its node and context. */
static uint32_t cell_index(struct series *series, struct cell cell)
{
    struct collector *collector = series->collector;
    array_extend(&collector->first_cells, (size_t)cell.node + 1);
    uint32_t first = collector->first_cells.items[cell.node];
    if (first && series->cells.items[first - 1].context == cell.context)
        return first - 1;
    uint64_t key = map_pair(cell.node, cell.context);
    uint32_t id = first ? map_get(&collector->later_cells, key) : 0;
    if (id)
        return id - 1;
    must(array_push(&series->cells, cell));
    id = (uint32_t)series->cells.count;
    if (first)
        must(map_put(&collector->later_cells, key, id));
    else
        collector->first_cells.items[cell.node] = id;
    return id - 1;
}

static uint32_t find_cell(struct series *series, struct profile *profile,
                          const struct sample *sample)
{
    struct context context = {sample->event->thread, sample->labels, 0};
    if (sample->layout->other_stack >= 0)
        context.other_stack =
            profile_add_stack(profile, sample->event->values[sample->layout->other_stack].stack);
    uint32_t *last = &series->collector->paths[context.thread % PATH_COUNT].context;
    if (!*last || memcmp(profile_context(profile, *last), &context, sizeof context) != 0)
        *last = intern_add(&profile->contexts, &context, sizeof context);
    struct cell cell = {.node = add_stack(series, profile, sample), .context = *last};
    must(cell.context);
    return cell_index(series, cell);
}

/* A sample with an age, such as a surviving object, belongs to the time of its birth. */
static int64_t time_of(const struct sample *sample)
{
    const struct event *event = sample->event;
    uint64_t age_ns = sample->layout->age < 0 ? 0 : event->values[sample->layout->age].number;
    return age_ns < (uint64_t)event->time_ns ? event->time_ns - (int64_t)age_ns : 0;
}

/* The weight of one observation. A thread that stood still was seen there in every period. */
static double grain_of(const struct series *series, const struct sample *sample, uint64_t samples)
{
    uint64_t weight = sample->event->values[SAMPLE_WEIGHT].number;
    if (sample->layout->repeats && series->period && series->period < weight)
        return (double)series->period;
    return (double)weight / (double)(samples ? samples : 1);
}

void series_add(struct series *series, struct profile *profile, const struct sample *sample)
{
    /* Only a forged input weighs this much. Refusing it keeps every part within the whole. */
    if (sample->event->values[SAMPLE_WEIGHT].number > MOST_WEIGHT - series->weight) {
        texts_add_once(
            &profile->notices,
            profile_text(profile,
                         "some samples are left out: their weights are too large to be true."));
        return;
    }
    uint64_t samples = count_sample(series, profile->catalog, sample);
    if (profile->needs.no_stacks)
        return;
    const union value *values = sample->event->values;
    uint64_t weight = values[SAMPLE_WEIGHT].number;
    uint32_t index = find_cell(series, profile, sample);
    struct cell *cell = &series->cells.items[index];
    cell->samples += samples;
    cell->weight += weight;
    cell->weight_squares += (double)weight * grain_of(series, sample, samples);
    for (uint32_t i = 0; i < series->sum_count; i++)
        if (sample->layout->sums[i] >= 0)
            cell->sums[i] += values[sample->layout->sums[i]].number;
    if (profile->needs.moments)
        timeline_add(&series->timeline,
                     (struct moment){time_of(sample), index, (uint32_t)samples, weight});
}
