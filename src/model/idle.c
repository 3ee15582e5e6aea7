/* The page applies the same rule to its own selection, in selection.js. */
#include "model/idle.h"

#include <string.h>

/* Of a thread's time, spent waiting at one stack. */
#define IDLE_SHARE 0.95

struct thread_time {
    uint64_t lived, longest_wait;
};

struct thread_times {
    struct thread_time *items; /* by thread */
    size_t count, capacity;
};

static bool is_waiting(const struct profile *profile, const struct context *context)
{
    static const char *const words[] = {"wait", "sleep", "park", "idle"};
    const char *state = label_value(profile->catalog, context->labels, "state");
    for (size_t i = 0; state && i < COUNT_OF(words); i++)
        if (strcasestr(state, words[i]))
            return true;
    return false;
}

/* A virtual thread is one task, which a sample or two often find at one wait. */
static bool is_virtual(const struct profile *profile, uint32_t thread)
{
    return thread && catalog_thread(profile->catalog, thread)->is_virtual;
}

static bool is_idle(struct thread_time time)
{
    return time.longest_wait && (double)time.longest_wait >= IDLE_SHARE * (double)time.lived;
}

static struct thread_times time_threads(const struct profile *profile, const struct series *series)
{
    struct thread_times times = {0};
    for (size_t i = 0; i < series->cells.count; i++) {
        const struct cell *cell = &series->cells.items[i];
        const struct context *context = profile_context(profile, cell->context);
        array_extend(&times, (size_t)context->thread + 1);
        struct thread_time *time = &times.items[context->thread];
        time->lived += cell->weight;
        if (cell->weight > time->longest_wait && is_waiting(profile, context) &&
            !is_virtual(profile, context->thread))
            time->longest_wait = cell->weight;
    }
    return times;
}

static bool may_fold(const struct profile *profile, const struct series *series)
{
    return series && strcmp(series->name, "wall") == 0 &&
           !selection_picks_threads(profile->selection);
}

size_t series_fold_idle(struct series *copy, const struct profile *profile)
{
    if (!may_fold(profile, copy))
        return 0;
    struct thread_times times = time_threads(profile, copy);
    struct series busy = {0};
    for (size_t i = 0; i < copy->cells.count; i++) {
        struct cell cell = copy->cells.items[i];
        if (is_idle(times.items[profile_context(profile, cell.context)->thread]))
            continue;
        must(array_push(&busy.cells, cell));
        busy.weight += cell.weight;
    }
    size_t idle = 0;
    for (size_t i = 0; busy.weight && i < times.count; i++)
        idle += is_idle(times.items[i]);
    array_free(&times);
    if (idle) {
        copy->cells = busy.cells;
        copy->weight = busy.weight;
    } else {
        array_free(&busy.cells);
    }
    return idle;
}

/* Threads of two runs are told apart by name. */
static uintptr_t name_key(const struct profile *profile, uint32_t thread)
{
    return (uintptr_t)thread_name(profile->catalog, thread);
}

/* False if there is none. */
static bool note_busy(const struct profile *profile, const struct series *series, struct map *busy)
{
    struct thread_times times = time_threads(profile, series);
    bool any = false;
    for (uint32_t thread = 0; thread < times.count; thread++) {
        if (times.items[thread].lived && !is_idle(times.items[thread])) {
            must(map_put(busy, name_key(profile, thread), 1));
            any = true;
        }
    }
    array_free(&times);
    return any;
}

static void keep_busy(const struct profile *profile, struct series *series, const struct map *busy,
                      struct map *idle)
{
    for (size_t i = 0; i < series->cells.count; i++) {
        struct cell *cell = &series->cells.items[i];
        uintptr_t key = name_key(profile, profile_context(profile, cell->context)->thread);
        if (map_get(busy, key))
            continue;
        must(map_put(idle, key, 1));
        series->weight -= cell->weight;
        *cell = (struct cell){.node = cell->node, .context = cell->context};
    }
    for (size_t i = 0; i < series->timeline.moments.count; i++) {
        struct moment *moment = &series->timeline.moments.items[i];
        if (!series->cells.items[moment->cell].weight)
            moment->weight = 0;
    }
}

size_t profiles_fold_idle(struct profile *one, struct profile *other)
{
    struct series *ones = profile_series(one, "wall"), *others = profile_series(other, "wall");
    struct map busy = {0}, idle = {0};
    if (may_fold(one, ones) && may_fold(other, others) && note_busy(one, ones, &busy) &&
        note_busy(other, others, &busy)) {
        keep_busy(one, ones, &busy, &idle);
        keep_busy(other, others, &busy, &idle);
    }
    size_t count = idle.count;
    map_free(&busy);
    map_free(&idle);
    return count;
}
