#include "agent/lock/blame.h"

#include "agent/writer/deliver.h"
#include "base/map.h"
#include "base/random.h"
#include "base/time.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    NEIGHBOURS = 32, /* sightings that are searched around a moment, and kept between rounds */
    MAX_STACK_BYTES = 1 << 20
};

static const int64_t memory_ns = 30 * SECOND;

enum evidence {
    SEEN_HOLDING,
    SEEN_ACQUIRING,
    SEEN_RELEASING
};

struct sighting {
    int64_t time_ns;
    uint32_t thread, stack; /* the stack is 0 if it is unknown */
    enum evidence evidence;
};

struct history {
    uint32_t lock_id;
    bool is_cut;     /* older sightings have been dropped */
    int64_t used_ns; /* 0 in a round that has used it */
    ARRAY(struct sighting) sightings;
};

struct held_wait {
    int64_t time_ns;
    uint64_t wait_ns, count;
    const char *class_name;
    uint32_t thread, labels, stack, lock_id;
};

static ARRAY(struct history) histories;
static struct map places; /* by lock id, from 1 */
static ARRAY(struct held_wait) waits;
static struct intern stacks;
static struct map caller_depths; /* by stack id */
static uint64_t random_state;

static uint32_t keep_stack(struct stack stack)
{
    return stack.depth ? intern_add(&stacks, stack.frames, stack.depth * sizeof *stack.frames) : 0;
}

static struct stack kept_stack(uint32_t id)
{
    return id ? (struct stack){intern_get(&stacks, id),
                               (uint32_t)(intern_size(&stacks, id) / sizeof(uint32_t))}
              : (struct stack){0};
}

static void note(uint32_t lock_id, struct sighting sighting)
{
    uint32_t place = map_get(&places, lock_id);
    if (!place && array_reserve(&histories, histories.count + 1) &&
        map_put(&places, lock_id, (uint32_t)histories.count + 1)) {
        histories.items[histories.count++] = (struct history){.lock_id = lock_id};
        place = (uint32_t)histories.count;
    }
    if (place && array_push(&histories.items[place - 1].sightings, sighting))
        histories.items[place - 1].used_ns = 0;
}

static void take_wait(const struct event *event)
{
    const union value *values = event->values;
    const char *class_name = values[LOCK_CLASS].text;
    struct held_wait wait = {event->time_ns,
                             values[SAMPLE_WEIGHT].number,
                             values[LOCK_COUNT].number,
                             catalog_text(engine_catalog(), class_name, strlen(class_name)),
                             event->thread,
                             event->labels,
                             keep_stack(values[SAMPLE_STACK].stack),
                             (uint32_t)values[LOCK_ID].number};
    if (!wait.class_name || !array_push(&waits, wait))
        capture_count_lost(event->type);
    if (wait.count == 1 && wait.lock_id && wait.thread)
        note(wait.lock_id, (struct sighting){wait.time_ns + (int64_t)wait.wait_ns, wait.thread,
                                             wait.stack, SEEN_ACQUIRING});
}

bool blame_take(const struct event *event)
{
    const union value *values = event->values;
    if (event->type == &event_types[EVENT_LOCK])
        take_wait(event);
    else if (event->type != &event_types[EVENT_LOCK_HOLDER])
        return false;
    else if (event->thread)
        note((uint32_t)values[HOLDER_LOCK_ID].number,
             (struct sighting){event->time_ns, event->thread,
                               keep_stack(values[HOLDER_STACK].stack),
                               values[HOLDER_RELEASES].number ? SEEN_RELEASING : SEEN_HOLDING});
    return true;
}

static bool is_same_thread(uint32_t one, uint32_t other)
{
    if (one == other || !one || !other)
        return one == other;
    uint64_t java_id = catalog_thread(engine_catalog(), one)->java_id;
    return java_id && java_id == catalog_thread(engine_catalog(), other)->java_id;
}

static size_t count_until(const struct history *history, int64_t time_ns)
{
    size_t low = 0, high = history->sightings.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (history->sightings.items[middle].time_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The nearest sighting, from the one at `at` on in both directions, that is of `thread` and has a
 * stack, or else that is of any other thread. */
static const struct sighting *nearest(const struct history *history, size_t at, uint32_t thread,
                                      bool of_thread)
{
    for (size_t step = 0; step < NEIGHBOURS; step++) {
        size_t index = step % 2 ? at - (step + 1) / 2 : at + step / 2;
        if (index >= history->sightings.count)
            continue;
        const struct sighting *sighting = &history->sightings.items[index];
        if (is_same_thread(sighting->thread, thread) == of_thread &&
            (!of_thread || sighting->stack))
            return sighting;
    }
    return NULL;
}

static const struct sighting *holder_during(const struct history *history,
                                            const struct held_wait *wait)
{
    const struct sighting *all = history->sightings.items;
    /* Only the end of a long wait may be remembered. */
    int64_t end_ns = wait->time_ns + (int64_t)wait->wait_ns;
    int64_t from_ns = all->time_ns > wait->time_ns && all->time_ns < end_ns && history->is_cut
                          ? all->time_ns
                          : wait->time_ns;
    size_t at = count_until(
        history, from_ns + (int64_t)random_below(&random_state, (uint64_t)(end_ns - from_ns)));
    /* A release speaks for the time before it, and any other sighting for the time after. */
    bool next_releases = at < history->sightings.count && all[at].evidence == SEEN_RELEASING &&
                         !is_same_thread(all[at].thread, wait->thread);
    if (at && !next_releases && all[at - 1].evidence != SEEN_RELEASING)
        at--;
    const struct sighting *holder = nearest(history, at, wait->thread, false);
    const struct sighting *better =
        holder && !holder->stack ? nearest(history, (size_t)(holder - all), holder->thread, true)
                                 : NULL;
    return better ? better : holder;
}

static bool is_locking_code(uint32_t frame)
{
    static const char *const prefixes[] = {"java.util.concurrent.locks.",
                                           "java.util.concurrent.Semaphore",
                                           "java.lang.VirtualThread",
                                           "java.lang.System$",
                                           "jdk.internal.",
                                           "sun.misc.Unsafe"};
    const struct catalog *catalog = engine_catalog();
    const char *holder = catalog_method(catalog, catalog_frame(catalog, frame)->method)->holder;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(holder, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return !*holder;
}

/* A thread that is seen on its way into or out of the lock holds it in the lock's caller. */
static struct stack stack_of(const struct sighting *sighting)
{
    struct stack stack = kept_stack(sighting->stack);
    if (sighting->evidence == SEEN_HOLDING || !stack.depth)
        return stack;
    uint32_t known = map_get(&caller_depths, sighting->stack);
    if (known)
        return (struct stack){stack.frames, known};
    while (stack.depth > 1 && is_locking_code(stack.frames[stack.depth - 1]))
        stack.depth--;
    map_put(&caller_depths, sighting->stack, stack.depth);
    return stack;
}

static void deliver_wait(const struct held_wait *wait)
{
    union value values[LOCK_FIELDS] = {[SAMPLE_STACK].stack = kept_stack(wait->stack),
                                       [SAMPLE_WEIGHT].number = wait->wait_ns,
                                       [LOCK_COUNT].number = wait->count,
                                       [LOCK_CLASS].text = wait->class_name,
                                       [LOCK_OWNER].text = "",
                                       [LOCK_ID].number = wait->lock_id};
    uint32_t place = map_get(&places, wait->lock_id);
    const struct sighting *holder = place && histories.items[place - 1].sightings.count
                                        ? holder_during(&histories.items[place - 1], wait)
                                        : NULL;
    char number[48];
    if (holder) {
        const struct thread_identity *owner = catalog_thread(engine_catalog(), holder->thread);
        if (!*owner->name)
            snprintf(number, sizeof number, "thread #%" PRIu64, owner->java_id);
        values[LOCK_OWNER].text = *owner->name ? owner->name : number;
        values[LOCK_OWNER_STACK].stack = stack_of(holder);
        histories.items[place - 1].used_ns = 0;
    }
    deliver(&(struct event){&event_types[EVENT_LOCK], wait->time_ns, wait->thread, wait->labels,
                            values});
}

static int by_time(const void *left, const void *right)
{
    int64_t left_ns = ((const struct sighting *)left)->time_ns;
    int64_t right_ns = ((const struct sighting *)right)->time_ns;
    return (left_ns > right_ns) - (left_ns < right_ns);
}

/* Keeps the latest sightings of a lock that is still waited for. */
static void age(struct history *history, int64_t now_ns)
{
    if (!history->used_ns)
        history->used_ns = now_ns;
    if (history->sightings.count > NEIGHBOURS) {
        memmove(history->sightings.items,
                history->sightings.items + history->sightings.count - NEIGHBOURS,
                NEIGHBOURS * sizeof(struct sighting));
        history->sightings.count = NEIGHBOURS;
        history->is_cut = true;
    }
    if (now_ns - history->used_ns < memory_ns / (1 + (int64_t)histories.count / 256))
        return;
    uint32_t lock_id = history->lock_id;
    array_free(&history->sightings);
    *history = histories.items[--histories.count];
    map_put(&places, history->lock_id, (uint32_t)(history - histories.items) + 1);
    map_remove(&places, lock_id);
}

void blame_deliver(int64_t now_ns)
{
    for (size_t i = 0; i < histories.count; i++)
        if (!histories.items[i].used_ns)
            qsort(histories.items[i].sightings.items, histories.items[i].sightings.count,
                  sizeof(struct sighting), by_time);
    for (size_t i = 0; i < waits.count; i++)
        deliver_wait(&waits.items[i]);
    waits.count = 0;
    for (size_t i = histories.count; i-- > 0;)
        age(&histories.items[i], now_ns);
    if (intern_bytes(&stacks) > MAX_STACK_BYTES)
        blame_forget();
}

void blame_forget(void)
{
    for (size_t i = 0; i < histories.count; i++)
        array_free(&histories.items[i].sightings);
    array_free(&histories);
    array_free(&waits);
    map_free(&places);
    map_free(&caller_depths);
    intern_free(&stacks);
}
