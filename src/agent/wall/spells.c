#include "agent/wall/spells.h"

#include "agent/api/labels.h"
#include "agent/resolve/resolve.h"
#include "agent/threads/threads.h"
#include "agent/virtual/virtual.h"
#include "agent/writer/deliver.h"

#include <string.h>

enum {
    LOCKING_FRAMES = 10,  /* a lock's own method is among so many at the top */
    UNMOUNTING_FRAMES = 6 /* and so many more in a virtual thread */
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const struct method *method_from_top(struct stack stack, uint32_t index)
{
    const struct catalog *catalog = engine_catalog();
    return catalog_method(catalog,
                          catalog_frame(catalog, stack.frames[stack.depth - 1 - index])->method);
}

static bool takes_a_lock(const struct method *method)
{
    static const char *const names[] = {"lock",      "tryLock",     "readLock",
                                        "writeLock", "tryReadLock", "tryWriteLock"};
    if (strcmp(method->holder, "java.util.concurrent.Semaphore") == 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (starts_with(method->name, names[i]))
            return starts_with(method->holder, "java.util.concurrent.locks.");
    return false;
}

/* The JVM keeps a thread's Java state in the heap, but the method that it waits in says as much. */
static const char *state_in_jvm(struct stack stack)
{
    static const struct {
        const char *holder, *name, *state;
    } waits[] = {{"java.lang.Thread", "sleep", "sleeping"},
                 {"java.lang.Object", "wait", "waiting"},
                 {"java.lang.ref.Reference", "waitFor", "waiting"},
                 {"java.lang.VirtualThread", "take", "waiting"}};
    const struct method *top = method_from_top(stack, 0);
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        if (starts_with(top->name, waits[i].name) && strcmp(top->holder, waits[i].holder) == 0)
            return waits[i].state;
    if (strcmp(top->name, "park") != 0)
        return "paused";
    for (uint32_t i = 1; i < LOCKING_FRAMES && i < stack.depth; i++)
        if (takes_a_lock(method_from_top(stack, i)))
            return "blocked";
    return "parked";
}

/* Whatever a virtual thread waits for, it leaves by the same few frames, so those below tell. */
static const char *state_unmounted(struct stack stack)
{
    static const struct {
        const char *holder, *name, *state;
    } waits[] = {{"java.lang.Thread", "sleep", "sleeping"},
                 {"java.lang.Thread", "yield", "running"},
                 {"java.lang.Object", "wait", "waiting"},
                 {"sun.nio.ch.", "", "native wait"}};
    const char *state = "blocked";
    for (uint32_t at = 0; at < LOCKING_FRAMES + UNMOUNTING_FRAMES && at < stack.depth; at++) {
        const struct method *method = method_from_top(stack, at);
        if (!starts_with(method->holder, "java.") && !starts_with(method->holder, "jdk.") &&
            !starts_with(method->holder, "sun."))
            break;
        if (takes_a_lock(method))
            return "blocked";
        for (size_t i = 0; i < COUNT_OF(waits); i++)
            if (starts_with(method->name, waits[i].name) &&
                starts_with(method->holder, waits[i].holder))
                return waits[i].state;
        if (starts_with(method->name, "park"))
            state = "parked";
    }
    return state;
}

static void deliver_spell(uint32_t thread, uint32_t labels, int64_t time_ns, uint64_t wall_ns,
                          struct stack stack, const char *state)
{
    union value values[WALL_FIELDS] = {
        [SAMPLE_STACK].stack = stack, [SAMPLE_WEIGHT].number = wall_ns, [WALL_STATE].text = state};
    deliver(&(struct event){.type = &event_types[EVENT_WALL],
                            .time_ns = deliver_time_ns(time_ns),
                            .thread = thread,
                            .labels = labels,
                            .values = values});
}

static struct stack marker_stack(const char *name, uint32_t *frame)
{
    *frame = catalog_add_symbol(engine_catalog(), FRAME_MARKER, name, "");
    return (struct stack){frame, *frame != 0};
}

void spell_deliver_wait(const struct watched *thread, uint64_t end, int64_t period_ns)
{
    if (thread->activity <= ACTIVITY_RUNNING || end <= thread->since)
        return;
    uint32_t identity = thread->virtual_id
                            ? virtual_thread_in_catalog(thread->virtual_id, thread->virtual_name)
                            : threads_identify(thread->tid, thread->since_ns);
    struct stack stack =
        resolve_stack(engine_catalog(), (struct raw_stack){thread->words, thread->word_count},
                      thread->tid, thread->gc_count, capture_state.depth);
    const char *state = "native wait";
    if (thread->activity == ACTIVITY_BLOCKED_ON_MONITOR)
        state = "blocked";
    else if (thread->activity == ACTIVITY_BLOCKED_IN_JVM)
        state = stack.depth ? state_in_jvm(stack) : "waiting";
    uint32_t marker;
    deliver_spell(identity, labels_in_catalog(thread->labels, thread->label_bytes),
                  thread->since_ns, (end - thread->since) * (uint64_t)period_ns,
                  stack.depth ? stack : marker_stack("[no Java frames]", &marker), state);
}

void spell_deliver_unmounted(const struct event *event)
{
    union value values[WALL_FIELDS];
    memcpy(values, event->values, sizeof values);
    struct stack *stack = &values[SAMPLE_STACK].stack;
    /* That frame only brought the news. */
    if (stack->depth > 1 && starts_with(method_from_top(*stack, 0)->name, "notifyJvmti"))
        stack->depth--;
    values[WALL_STATE].text = state_unmounted(*stack);
    deliver(&(struct event){event->type, event->time_ns, event->thread, event->labels, values});
}

void spell_deliver_running(struct watched *thread, const struct event *answer, int64_t period_ns)
{
    for (size_t i = 0; i < thread->owed.count; i++) {
        struct owed_spell spell = thread->owed.items[i];
        uint32_t marker;
        deliver_spell(
            answer ? answer->thread : threads_identify(thread->tid, spell.since_ns),
            answer ? answer->labels : 0, spell.since_ns, spell.periods * (uint64_t)period_ns,
            answer ? answer->values[SAMPLE_STACK].stack : marker_stack(MARKER_UNSAMPLED, &marker),
            "running");
    }
    thread->owed.count = 0;
}
