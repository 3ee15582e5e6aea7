#include "agent/recording/roster.h"

#include "agent/jvm/jvm.h"
#include "agent/trace/trace.h"
#include "base/time.h"

#include <pthread.h>
#include <string.h>
#include <sys/param.h>

#define STARTING_ROUND_NS (5 * MILLISECOND)
#define EXIT_PATIENCE_NS (2 * SECOND)

/* Taken before the engine's lock. The list changes only under both. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct recording *recordings;
static _Atomic bool dead;

static void (*wake_keeper)(void);
static struct options tuned; /* what the engine runs with; zeroed while it is stopped */
static uint32_t last_id;
static struct status last_end;

static void take_event(const struct event *event)
{
    for (struct recording *each = recordings; each; each = each->next)
        if (each->begun)
            recording_event(each, event);
}

static int64_t take_round(int64_t now_ns)
{
    int64_t soonest_ns = 3600 * SECOND;
    for (struct recording *each = recordings; each; each = each->next) {
        int64_t wanted_ns = each->begun ? recording_round(each, now_ns) : STARTING_ROUND_NS;
        soonest_ns = MIN(soonest_ns, wanted_ns);
        if (each->begun && recording_review_budget(each, now_ns))
            wake_keeper();
    }
    return MAX(soonest_ns, MILLISECOND);
}

static void end_segments(void)
{
    for (struct recording *each = recordings; each; each = each->next)
        if (each->begun && each->described)
            recording_flush(each, engine_now_ns(), PARCEL_ENDS_SEGMENT);
}

const struct engine_consumer roster_consumer = {take_event, take_round, end_segments};

void roster_init(void (*wake)(void))
{
    wake_keeper = wake;
}

void roster_wake(void)
{
    wake_keeper();
}

void roster_lock(void)
{
    pthread_mutex_lock(&lock);
}

void roster_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

struct recording *roster_first(void)
{
    return recordings;
}

const struct status *roster_last_end(void)
{
    return last_end.progress.size ? &last_end : NULL;
}

/* Our threads are Java threads only for this moment, so the application does not see them. */
static bool drive_engine(const struct options *wanted, struct error *error)
{
    bool guest = !jvm_env();
    if (guest && !jvm_attach("sampler-control"))
        return error_set(error, "the JVM refuses a new thread: its heap may be exhausted");
    bool ok = true;
    if (recordings)
        ok = engine_run(wanted, error);
    else
        engine_stop();
    if (guest)
        (*jvm.vm)->DetachCurrentThread(jvm.vm);
    return ok;
}

/* Recordings learn of a finer rate before it comes, so none of them sees too many samples. */
static bool retune(bool even_if_same, struct error *error)
{
    static struct options wanted;
    static struct options wished;
    memset(&wanted, 0, sizeof wanted);
    engine_lock();
    for (struct recording *each = recordings; each; each = each->next) {
        recording_wish(each, &wished);
        options_merge(&wanted, &wished);
    }
    for (struct recording *each = recordings; each; each = each->next)
        recording_retune(each, &wanted);
    engine_unlock();
    if (dead || (!even_if_same && options_equal(&wanted, &tuned)))
        return true;
    if (!drive_engine(&wanted, error))
        return false;
    tuned = wanted;
    return true;
}

/* Needs the engine's lock. */
static void unlink_recording(const struct recording *recording)
{
    struct recording **link = &recordings;
    while (*link != recording)
        link = &(*link)->next;
    *link = recording->next;
}

static bool has_room(struct error *error)
{
    size_t count = 0;
    for (const struct recording *each = recordings; each; each = each->next)
        count++;
    if (dead)
        return error_set(error, "the JVM is exiting");
    return count < ROSTER_MAX_RECORDINGS ||
           error_set(error, "%zu recordings run already, which is the limit; stop one", count);
}

bool roster_add(struct recording *recording, struct error *error)
{
    if (!has_room(error)) {
        recording_free(recording);
        return false;
    }
    engine_lock();
    recording->select = *recording->options.trace ? trace_select : NULL;
    recording->next = recordings;
    recordings = recording;
    engine_unlock();
    bool runs = retune(true, error);
    engine_lock();
    runs = runs && (!dead || error_set(error, "the JVM is exiting"));
    if (runs && recording->next)
        engine_settle(); /* what came before is the others' alone */
    if (runs) {
        recording->id = ++last_id;
        recording_begin(recording);
    } else {
        unlink_recording(recording);
    }
    engine_unlock();
    if (!runs)
        recording_free(recording);
    if (!runs || recording->options.duration_ns)
        wake_keeper();
    return runs;
}

void roster_remove(struct recording *recording, struct status *status)
{
    struct error error;
    engine_lock();
    if (recording->begun) {
        engine_settle();
        recording_end(recording);
    }
    unlink_recording(recording);
    engine_unlock();
    if (status)
        *status = status_of(recording, "stopped after");
    if (recording->lasting) {
        status_free(&last_end);
        last_end = status_of(recording, "stopped after");
    }
    recording_free(recording);
    if (!retune(false, &error))
        wake_keeper();
}

int64_t roster_maintain(void)
{
    struct error error;
    int64_t soonest_ns = INT64_MAX;
    roster_lock();
    for (struct recording *next = recordings; next && !dead;) {
        struct recording *each = next;
        next = each->next;
        int64_t left_ns = each->options.duration_ns
                              ? each->options.duration_ns - (engine_now_ns() - each->start_ns)
                              : INT64_MAX;
        if (left_ns <= 0 || sink_has_failed(each->sink, &error))
            roster_remove(each, NULL);
        else
            soonest_ns = MIN(soonest_ns, left_ns);
    }
    if (!retune(false, &error))
        soonest_ns = MIN(soonest_ns, SECOND);
    roster_unlock();
    return soonest_ns;
}

/* If a command is stuck in the JVM, the recordings are closed all the same. */
void roster_die(void)
{
    struct timespec deadline = timespec_of(clock_ns(CLOCK_REALTIME) + EXIT_PATIENCE_NS);
    bool locked = pthread_mutex_timedlock(&lock, &deadline) == 0;
    engine_lock();
    dead = true;
    for (struct recording *each = recordings; each; each = each->next)
        if (each->begun) {
            engine_settle();
            break;
        }
    for (struct recording *each = recordings; each; each = each->next) {
        if (each->begun)
            recording_end(each);
        sink_close(each->sink);
    }
    engine_unlock();
    if (!locked)
        return;
    if (tuned.depth)
        engine_stop();
    roster_unlock();
}
