#include "agent/wall/wall.h"

#include "agent/cpu/signals.h"
#include "agent/cpu/timers.h"
#include "agent/jvm/peek.h"
#include "agent/lock/pending.h"
#include "agent/resolve/unloading.h"
#include "agent/threads/threads.h"
#include "agent/wall/look.h"
#include "agent/wall/spells.h"
#include "agent/wall/unmounted.h"
#include "agent/writer/deliver.h"
#include "agent/writer/header.h"
#include "base/map.h"
#include "base/random.h"

#include <inttypes.h>
#include <string.h>

enum {
    /* Threads that seem not to have stirred take turns to have their CPU clocks read. */
    ROUTINE_LOOKS = 48,
    PREFETCH_DISTANCE = 24
};

/* A wait that goes on is delivered in parts, which are longer when there are many threads. */
static const int64_t shortest_part_ns = 750 * MILLISECOND, part_per_thread_ns = 4 * MILLISECOND;
/* A thread that works in brief bursts may take long to meet the kernel's tick. */
static const int64_t longest_inquiry_ns = 5 * SECOND;

static ARRAY(struct watched) watched;
static struct map places; /* by tid, from 1 */
static int64_t period_ns; /* 0 while it is off */
static int64_t tuned_ns, due_ns;
static uint64_t periods_done, passes, random_state;
static uint32_t foreign_count; /* of threads that are not Java's */
static int signal_number;

static struct watched *find(uint32_t tid)
{
    uint32_t place = map_get(&places, tid);
    return place ? &watched.items[place - 1] : NULL;
}

/* New threads join the end of the list. */
static void meet_new_threads(void)
{
    struct app_thread *thread;
    cds_list_for_each_entry_reverse (thread, &threads, link) {
        if (watched.count >= threads_count())
            return;
        if (!find(thread->tid) && array_reserve(&watched, watched.count + 1) &&
            map_put(&places, thread->tid, (uint32_t)watched.count + 1))
            watched.items[watched.count++] = (struct watched){.tid = thread->tid,
                                                              .alert_until = periods_done + 1,
                                                              .cpu_ns = -1,
                                                              .timer = NO_TIMER};
    }
}

static void deliver_part(struct watched *thread, int64_t next_sample_ns)
{
    spell_deliver_wait(thread, periods_done, period_ns);
    thread->since = periods_done;
    thread->since_ns = next_sample_ns;
}

static void settle_thread(struct watched *thread)
{
    deliver_part(thread, due_ns);
    spell_deliver_running(thread, NULL, period_ns);
}

/* What was read of the JVM's memory before may be older than the stacks that are to be named. */
static void refresh_names(void)
{
    peek_forget();
    unloading_check();
}

static void settle(void)
{
    refresh_names();
    for (size_t i = 0; i < watched.count; i++)
        settle_thread(&watched.items[i]);
}

static void on_thread_gone(struct app_thread *app_thread)
{
    struct watched *thread = find(app_thread->tid);
    if (!thread)
        return;
    settle_thread(thread);
    look_forget(thread);
    *thread = watched.items[--watched.count];
    map_put(&places, thread->tid, (uint32_t)(thread - watched.items) + 1);
    map_remove(&places, app_thread->tid);
}

/* Each period has its sample at a random moment, so that no periodic work keeps step with them. */
static void plan_next_sample(void)
{
    due_ns = tuned_ns + (int64_t)periods_done * period_ns +
             (int64_t)random_below(&random_state, (uint64_t)period_ns);
}

/* One load says that a thread has run, unless it has come back to the same depth. */
static void alert_moved_threads(const struct pass *pass)
{
    pin_all();
    for (struct watched *thread = watched.items, *end = thread + watched.count; thread < end;
         thread++) {
        if (end - thread > PREFETCH_DISTANCE)
            __builtin_prefetch((const void *)thread[PREFETCH_DISTANCE].anchor_field);
        if (thread->java && thread->alert_until < pass->end &&
            (!pinned_is_alive(thread->java, thread->tid) ||
             *thread->anchor_field != thread->anchor))
            thread->alert_until = pass->end;
    }
    unpin_all();
}

static void visit_threads(const struct pass *pass)
{
    uint32_t java_turns = 1 + pinned_count() / ROUTINE_LOOKS;
    uint32_t foreign_turns = 1 + foreign_count / ROUTINE_LOOKS;
    uint32_t java_turn = passes % java_turns, foreign_turn = passes % foreign_turns;
    uint64_t part_periods =
        (uint64_t)((shortest_part_ns + (int64_t)watched.count * part_per_thread_ns) / period_ns);
    foreign_count = 0;
    for (size_t i = 0; i < watched.count; i++) {
        struct watched *thread = &watched.items[i];
        foreign_count += !thread->java;
        bool has_turn = thread->java ? (uint32_t)i % java_turns == java_turn
                                     : (uint32_t)i % foreign_turns == foreign_turn;
        if (thread->is_own)
            continue;
        if (has_turn || pass->first < thread->alert_until || thread->activity == ACTIVITY_RUNNING) {
            look_at(thread, pass);
            if (thread->owed.count &&
                pass->time_ns - thread->owed.items[0].since_ns > longest_inquiry_ns)
                spell_deliver_running(thread, NULL, period_ns);
        }
        if (pass->end - thread->since > part_periods)
            deliver_part(thread, due_ns);
    }
}

/* Somebody may have taken the signal over. */
static void check_signal(void)
{
    int signal = signals_claim();
    if (signal == signal_number)
        return;
    timers_use_signal(signal_number = signal);
    for (size_t i = 0; i < watched.count; i++)
        timers_delete(&watched.items[i].timer);
}

static void take_samples(int64_t time_ns)
{
    /* A pass that comes late stands for the periods that had none. */
    uint64_t begun = (uint64_t)((time_ns - tuned_ns) / period_ns);
    uint64_t missed = begun > periods_done ? begun - periods_done - 1 : 0;
    struct pass pass = {periods_done, periods_done + missed + 1,
                        time_ns - (int64_t)missed * period_ns, period_ns, NULL};
    struct capture *capture = capture_begin(&event_types[EVENT_WALL]);
    if (!capture)
        return;
    pass.words = capture->words;
    check_signal();
    meet_new_threads();
    refresh_names();
    periods_done = pass.end;
    passes++;
    plan_next_sample();
    alert_moved_threads(&pass);
    visit_threads(&pass);
    capture_end(capture);
}

static int64_t poll(int64_t time_ns, enum poll_kind kind)
{
    if (!period_ns)
        return POLL_NO_HURRY;
    if (kind != POLL_ROUND)
        settle();
    else if (time_ns >= due_ns)
        take_samples(time_ns);
    pending_deliver(KIND_WALL, time_ns, kind != POLL_ROUND);
    /* At least a moment, so that others get the engine's lock. */
    int64_t left_ns = due_ns - now_ns();
    return left_ns > 100 * MICROSECOND ? left_ns : 100 * MICROSECOND;
}

static bool take_answer(const struct event *event, uint32_t gc_count)
{
    (void)gc_count;
    if (event->type != &event_types[EVENT_WALL])
        return false;
    if (strcmp(event->values[WALL_STATE].text, STATE_UNMOUNTED) == 0) {
        spell_deliver_unmounted(event);
        return true;
    }
    struct watched *thread = find((uint32_t)event->values[SAMPLE_WEIGHT].number);
    if (thread)
        spell_deliver_running(thread, event, period_ns);
    return true;
}

static void forget_threads(void)
{
    deliver_rings();
    settle();
    for (size_t i = 0; i < watched.count; i++)
        look_forget(&watched.items[i]);
    array_free(&watched);
    map_free(&places);
}

static void configure(JNIEnv *env, const struct options *wanted)
{
    int64_t before_ns = period_ns;
    if (wanted->wall_ns == before_ns)
        return;
    if (!before_ns)
        pinned_open(env);
    engine_lock();
    if (before_ns)
        forget_threads();
    period_ns = wanted->wall_ns;
    if (period_ns) {
        timers_init();
        look_prepare();
        header_set("wall.period", "%" PRId64, period_ns);
        random_state = (uint64_t)(tuned_ns = now_ns());
        periods_done = 0;
        plan_next_sample();
    }
    engine_unlock();
    unmounted_tune(env, wanted->wall_ns);
    if (!wanted->wall_ns)
        pinned_close();
}

const struct source wall_source = {
    .configure = configure,
    .poll = poll,
    .takes = take_answer,
    .thread_is_gone = on_thread_gone,
};
