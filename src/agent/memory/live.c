#include "agent/memory/live.h"

#include "agent/memory/spacing.h"
#include "agent/memory/tracked.h"
#include "agent/resolve/unloading.h"
#include "agent/vitals/pauses.h"
#include "agent/writer/deliver.h"
#include "agent/writer/header.h"
#include "base/time.h"

#include <inttypes.h>
#include <sys/param.h>

/* A census is also taken unasked, for the JVM that is killed when its heap is full. The gaps grow
 * with the recording's age, and with the size of the census. */
static const int64_t least_gap_ns = SECOND, usual_gap_ns = 10 * SECOND;
static const int64_t gap_per_object_ns = 5 * MILLISECOND;

static _Atomic bool is_on;
static int64_t started_ns, census_due_ns;
static uint32_t swept_at, counted_at; /* counts of pauses */

void live_switch(int64_t period_bytes)
{
    engine_lock();
    if (period_bytes)
        header_set("live.period", "%" PRId64, period_bytes);
    else
        tracked_clear();
    if (!is_on)
        census_due_ns = (started_ns = now_ns()) + least_gap_ns;
    is_on = period_bytes != 0;
    engine_unlock();
}

/* On its way through the ring, a live event holds the object's reference in place of its age. */
void live_offer(JNIEnv *env, jobject object, struct capture *capture, struct origin origin,
                union value *values)
{
    if (!is_on || !tracked_draw_lot(&values[SAMPLE_WEIGHT].number, &values[ALLOC_COUNT].number,
                                    spacing_random()))
        return;
    jweak reference = (*env)->NewWeakGlobalRef(env, object);
    values[LIVE_AGE].number = (uintptr_t)reference;
    if (!reference) {
        (*env)->ExceptionClear(env);
        capture_count_lost(&event_types[EVENT_LIVE]);
    } else if (!capture_emit(capture, &event_types[EVENT_LIVE], origin, values)) {
        (*env)->DeleteWeakGlobalRef(env, reference);
    }
}

/* Calls into the JVM would wait for a pause to end, and the writer must not. */
static void sweep(bool even_without_pause)
{
    uint32_t gc_count = capture_state.gc_count;
    if ((even_without_pause || gc_count != swept_at) && !pauses_in_progress() &&
        !unloading_is_urgent()) {
        swept_at = gc_count;
        tracked_sweep(pauses_last_collection());
    }
}

static bool take(const struct event *event, uint32_t gc_count)
{
    if (event->type != &event_types[EVENT_LIVE])
        return false;
    jweak reference = (jweak)(uintptr_t)event->values[LIVE_AGE].number;
    if (tracked_is_full())
        sweep(false);
    if (is_on)
        tracked_add(event, reference, gc_count);
    else
        tracked_discard(reference);
    return true;
}

static void deliver_survivor(const struct tracked_object *object, int64_t time_ns)
{
    union value values[] = {[SAMPLE_STACK].stack = {object->frames, object->depth},
                            [SAMPLE_WEIGHT].number = object->bytes,
                            [ALLOC_COUNT].number = object->count,
                            [ALLOC_CLASS].text = object->class_name,
                            [LIVE_AGE].number = (uint64_t)(time_ns - object->time_ns)};
    deliver(
        &(struct event){&event_types[EVENT_LIVE], time_ns, object->thread, object->labels, values});
}

/* Returns the number of survivors. */
static int64_t take_census(void)
{
    int64_t time_ns = engine_now_ns(), survivors = 0;
    union value totals[CENSUS_FIELDS] = {0};
    for (size_t i = 0; i < tracked.count; i++) {
        if (tracked.items[i]->survived) {
            totals[CENSUS_BYTES].number += tracked.items[i]->bytes;
            totals[CENSUS_COUNT].number += tracked.items[i]->count;
            survivors++;
        }
    }
    deliver(&(struct event){&event_types[EVENT_CENSUS], time_ns, .values = totals});
    for (size_t i = 0; i < tracked.count; i++)
        if (tracked.items[i]->survived)
            deliver_survivor(tracked.items[i], time_ns);
    return survivors;
}

static int64_t poll(int64_t time_ns, enum poll_kind kind)
{
    if (!is_on) {
        tracked_clear();
        return POLL_NO_HURRY;
    }
    bool is_due =
        kind != POLL_ROUND || (time_ns >= census_due_ns && capture_state.gc_count != counted_at);
    sweep(is_due);
    if (is_due) {
        int64_t gap_ns = MAX(MIN(time_ns - started_ns, usual_gap_ns), least_gap_ns);
        int64_t survivors = take_census();
        census_due_ns = time_ns + MAX(gap_ns, survivors * gap_per_object_ns);
        counted_at = swept_at;
    }
    return POLL_NO_HURRY;
}

const struct source live_source = {.poll = poll, .takes = take, .catalog_ends = tracked_move};
