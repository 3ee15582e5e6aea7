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
        if (cell->weight > time->longest_wait && is_waiting(profile, context))
            time->longest_wait = cell->weight;
    }
    return times;
}

size_t series_fold_idle(struct series *copy, const struct profile *profile)
{
    const struct selection *selection = profile->selection;
    if (selection->threads.count || selection->labels.count || selection->slow_calls)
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
