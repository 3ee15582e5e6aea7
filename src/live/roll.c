#include "live/roll.h"

#include "base/time.h"
#include "live/reading.h"
#include "model/layout.h"

#include <string.h>

/* The more threads there are, the more rarely the agent reports on one that goes on waiting. */
static const int64_t silence_ns = 5 * SECOND, silence_per_thread_ns = 10 * MILLISECOND;

static struct roll_entry *entry_of(struct roll *roll, const struct catalog *catalog,
                                   uint32_t thread)
{
    const struct thread_identity *identity = catalog_thread(catalog, thread);
    uint64_t key = identity->is_virtual ? ~identity->java_id : identity->tid;
    if (!map_get(&roll->places, key))
        must(array_push(&roll->entries, (struct roll_entry){key, .state = "running"}) &&
             map_put(&roll->places, key, (uint32_t)roll->entries.count));
    struct roll_entry *entry = &roll->entries.items[map_get(&roll->places, key) - 1];
    entry->thread = thread;
    return entry;
}

static void see(struct roll_entry *entry, struct stack stack, int64_t time_ns, const char *state)
{
    if (time_ns < entry->seen_ns)
        return;
    entry->seen_ns = time_ns;
    entry->state = state;
    must(array_reserve(&entry->frames, stack.depth));
    entry->frames.count = stack.depth;
    if (stack.depth)
        memcpy(entry->frames.items, stack.frames, stack.depth * sizeof *stack.frames);
}

void roll_take(struct roll *roll, const struct profile *profile, const struct event *event)
{
    bool ends = event_is(event, "thread_end");
    if (!event->thread || !(ends || type_is_sample(event->type)))
        return;
    struct roll_entry *entry = entry_of(roll, profile->catalog, event->thread);
    if (ends) {
        entry->has_ended = true;
        see(entry, (struct stack){0}, INT64_MAX, "ended");
        return;
    }
    struct stack stack = event->values[SAMPLE_STACK].stack;
    uint64_t weight = event->values[SAMPLE_WEIGHT].number;
    int state = typed_field(event->type, "state", FIELD_TEXT);
    if (event_is(event, "alloc")) {
        entry->allocated_bytes += weight;
    } else if (event_is(event, "cpu")) {
        entry->cpu_ns += weight;
        if (stack.depth > 1) /* not just a marker */
            see(entry, stack, event->time_ns, "running");
    } else if (event_is(event, "wall") && state >= 0 &&
               weight < (uint64_t)(INT64_MAX - event->time_ns)) {
        /* It stands for the time from its start on. */
        see(entry, stack, event->time_ns + (int64_t)weight,
            profile_text(profile, event->values[state].text));
        entry->is_watched = true;
    }
}

void roll_next_period(struct roll *roll, int64_t now_ns)
{
    int64_t oldest_ns = now_ns - silence_ns - (int64_t)roll->entries.count * silence_per_thread_ns;
    size_t kept = 0;
    map_free(&roll->places);
    for (size_t i = 0; i < roll->entries.count; i++) {
        struct roll_entry entry = roll->entries.items[i];
        if (entry.has_ended || !entry.is_watched || entry.seen_ns < oldest_ns) {
            array_free(&entry.frames);
            continue;
        }
        entry.cpu_ns = entry.allocated_bytes = 0;
        roll->entries.items[kept++] = entry;
        must(map_put(&roll->places, entry.key, (uint32_t)kept));
    }
    roll->entries.count = kept;
}

void roll_free(struct roll *roll)
{
    for (size_t i = 0; i < roll->entries.count; i++)
        array_free(&roll->entries.items[i].frames);
    array_free(&roll->entries);
    map_free(&roll->places);
}
