#include "base/time.h"
#include "model/memory.h"
#include "model/series.h"

enum {
    LEAST_SLICES = 128
};

static int64_t slice_start(int64_t time_ns, int64_t slice_ns)
{
    return time_ns - time_ns % slice_ns;
}

static int compare_times(const void *left, const void *right)
{
    return ORDER(((const struct moment *)left)->time_ns, ((const struct moment *)right)->time_ns);
}

/* The moments are in order of time. `latest` is scratch, by cell. */
static void merge_slices(struct timeline *timeline, size_t *latest)
{
    struct moment *moments = timeline->moments.items;
    size_t kept = 0;
    for (size_t i = 0; i < timeline->moments.count; i++) {
        struct moment moment = moments[i];
        moment.time_ns = slice_start(moment.time_ns, timeline->slice_ns);
        struct moment *same = latest[moment.cell] < kept ? &moments[latest[moment.cell]] : NULL;
        if (same && same->cell == moment.cell && same->time_ns == moment.time_ns) {
            same->samples += moment.samples;
            same->weight += moment.weight;
        } else {
            latest[moment.cell] = kept;
            moments[kept++] = moment;
        }
    }
    timeline->moments.count = kept;
}

/* Merges moments, in ever longer slices, until at most `limit` are left or slices get too long to
 * draw a timeline from. */
static void coarsen(struct timeline *timeline, size_t limit)
{
    if (timeline->moments.count <= limit)
        return;
    if (!timeline->slice_ns)
        timeline->slice_ns = MILLISECOND;
    struct moment *moments = timeline->moments.items;
    uint32_t last_cell = 0;
    bool sorted = true;
    for (size_t i = 0; i < timeline->moments.count; i++) {
        moments[i].time_ns = slice_start(moments[i].time_ns, timeline->slice_ns);
        sorted = sorted && (!i || moments[i - 1].time_ns <= moments[i].time_ns);
        last_cell = moments[i].cell > last_cell ? moments[i].cell : last_cell;
    }
    if (!sorted)
        array_sort(&timeline->moments, compare_times);
    uint64_t span_ns =
        (uint64_t)moments[timeline->moments.count - 1].time_ns - (uint64_t)moments[0].time_ns;
    size_t *latest = allocate((size_t)last_cell + 1, sizeof *latest);
    merge_slices(timeline, latest);
    while (timeline->moments.count > limit &&
           (uint64_t)timeline->slice_ns <= span_ns / LEAST_SLICES / 2) {
        timeline->slice_ns *= 2;
        merge_slices(timeline, latest);
    }
    free(latest);
}

void timeline_add(struct timeline *timeline, struct moment moment)
{
    if (timeline->moments.count >= timeline->limit) {
        coarsen(timeline, timeline->limit / 2);
        /* What is left now grows only with distinct stacks. */
        if (timeline->limit < 2 * timeline->moments.count)
            timeline->limit = 2 * timeline->moments.count;
    }
    if (timeline->slice_ns)
        moment.time_ns = slice_start(moment.time_ns, timeline->slice_ns);
    must(array_push(&timeline->moments, moment));
}
