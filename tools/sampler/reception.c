#include "reception.h"

#include "base/time.h"
#include "conversion.h"
#include "depot.h"
#include "model/calls.h"
#include "model/memory.h"
#include "output/text.h"
#include "reader/reader.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#define END_PATIENCE_NS (30 * SECOND)
#define ERASE_LINE "\r\033[K"

enum {
    TICK_MS = 250,
    MAX_SHOWN_NOTICES = 32,
    MAX_OVERDUE_READS = 1024
};

struct state {
    struct reception reception;
    struct depot depot;
    /* These three follow a live recording, one segment at a time. */
    struct catalog catalog;
    struct reader *reader;
    struct calls calls;
    int signals;
    bool on_terminal, ending, over;
    int64_t start_ns, deadline_ns;
    uint64_t samples, shown_notices, overdue_reads;
};

static void erase_progress(const struct state *state)
{
    if (state->on_terminal)
        fputs(ERASE_LINE, stderr);
}

/* A notice such as "nothing matches" is worth knowing before the time is up. */
static void show_notice(struct state *state, const char *message)
{
    erase_progress(state);
    if (state->shown_notices < MAX_SHOWN_NOTICES)
        state->shown_notices += conversion_warn_once(message);
}

static void show_misses(struct state *state)
{
    for (size_t i = 0; i < state->calls.patterns.count; i++) {
        if (state->calls.patterns.items[i].matched)
            continue;
        struct buffer miss = {0};
        calls_describe_miss(&state->calls.patterns.items[i], " so far", &miss);
        show_notice(state, buffer_string(&miss));
        buffer_free(&miss);
    }
}

static void take_event(void *context, const struct event *event)
{
    struct state *state = context;
    const struct event_type *type = event->type;
    state->samples += (type->flags & EVENT_SAMPLED) != 0;
    if (strcmp(type->name, "notice") == 0 && type->field_count &&
        type->fields[0].kind == FIELD_TEXT)
        show_notice(state, event->values[0].text);
    if (type->flags & EVENT_HEADER)
        calls_add(&state->calls, event);
}

static void forget_segment(struct state *state)
{
    reader_free(state->reader);
    calls_free(&state->calls);
    catalog_free(&state->catalog);
    state->reader = NULL;
    state->catalog = (struct catalog){0};
    state->calls = (struct calls){.catalog = &state->catalog};
}

static bool watch_block(void *context, const uint8_t *bytes, size_t size, struct error *error)
{
    struct state *state = context;
    if (!state->reader)
        state->reader =
            reader_new(&state->catalog, (struct reader_listener){take_event, NULL, state});
    must(state->reader);
    if (!reader_feed(state->reader, bytes, size, error))
        return false;
    show_misses(state);
    if (reader_is_between_segments(state->reader))
        forget_segment(state);
    return true;
}

static void show_progress(const struct state *state)
{
    fprintf(stderr, ERASE_LINE "%.0f s", (double)(now_ns() - state->start_ns) / SECOND);
    if (state->reception.live->duration_ns)
        fprintf(stderr, " of %.0f s", (double)state->reception.live->duration_ns / SECOND);
    fprintf(stderr, ", %s samples, %s", amount_of((double)state->samples, FIELD_COUNT).text,
            amount_of((double)state->depot.bytes, FIELD_BYTES).text);
}

static bool take_bytes(struct state *state, struct error *error)
{
    static uint8_t bytes[1 << 18];
    ssize_t size = read(state->reception.socket, bytes, sizeof bytes);
    state->over = size <= 0;
    if (state->over)
        return true;
    if (!state->reception.live)
        state->deadline_ns = now_ns() + END_PATIENCE_NS;
    return depot_take(&state->depot, bytes, (size_t)size, error);
}

/* The first interrupt asks the agent for the rest; a second does not wait for it. */
static void take_signal(struct state *state)
{
    struct signalfd_siginfo signal;
    state->over = read(state->signals, &signal, sizeof signal) > 0 && state->ending &&
                  now_ns() > state->deadline_ns - END_PATIENCE_NS + SECOND / 2;
    if (state->ending)
        return;
    state->ending = true;
    state->deadline_ns = now_ns() + END_PATIENCE_NS;
    shutdown(state->reception.socket, SHUT_WR);
}

static bool receive(struct state *state, struct error *error)
{
    while (!state->over) {
        struct pollfd watched[] = {{state->reception.socket, POLLIN, 0},
                                   {state->signals, POLLIN, 0}};
        int ready = poll(watched, COUNT_OF(watched), TICK_MS);
        if (watched[1].revents)
            take_signal(state);
        if (watched[0].revents && !take_bytes(state, error))
            return false;
        if (state->on_terminal)
            show_progress(state);
        /* Time in which we were suspended is not the agent's fault, so what waits is read. */
        int64_t late_ns = now_ns() - state->deadline_ns;
        state->overdue_reads += late_ns > 0;
        if (late_ns > 0 && (ready == 0 || state->overdue_reads > MAX_OVERDUE_READS))
            return error_set(error, "the JVM did not finish the recording in time");
    }
    return state->depot.bytes || error_set(error, "the JVM sent nothing; it may have exited");
}

static int catch_signals(sigset_t *before)
{
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGINT);
    sigaddset(&ending, SIGTERM);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) /* nohup */
        sigaddset(&ending, SIGHUP);
    sigprocmask(SIG_BLOCK, &ending, before);
    return signalfd(-1, &ending, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void release_signals(int signals, const sigset_t *before)
{
    struct signalfd_siginfo signal;
    while (read(signals, &signal, sizeof signal) > 0)
        continue;
    close(signals);
    sigprocmask(SIG_SETMASK, before, NULL);
}

static void tell_end(const struct state *state)
{
    int64_t elapsed_ns = now_ns() - state->start_ns;
    const struct options *live = state->reception.live;
    if (!depot_is_closed(&state->depot))
        report("the recording was cut short; the JVM may have been killed");
    else if (live && !state->ending &&
             (!live->duration_ns || elapsed_ns < live->duration_ns - SECOND))
        report("the JVM has exited");
    if (live)
        report("recorded %s samples in %s", amount_of((double)state->samples, FIELD_COUNT).text,
               amount_of((double)elapsed_ns, FIELD_DURATION).text);
}

bool reception_run(struct reception reception, struct outcome *outcome, struct error *error)
{
    sigset_t before;
    const struct options *live = reception.live;
    struct state state = {reception, .signals = catch_signals(&before), .start_ns = now_ns(),
                          .on_terminal = live && isatty(STDERR_FILENO)};
    state.calls.catalog = &state.catalog;
    state.depot = (struct depot){outcome, .watch = live ? watch_block : NULL, .context = &state};
    int64_t duration_ns = live ? live->duration_ns : 0;
    state.deadline_ns =
        live && !duration_ns ? INT64_MAX : state.start_ns + duration_ns + END_PATIENCE_NS;
    bool opened = depot_open(&state.depot, live, error);
    if (opened && live)
        text_print(stderr, "sampler: recording ", reception.name, "; Ctrl-C ends it\n");
    bool received = opened && receive(&state, error);
    erase_progress(&state);
    close(reception.socket);
    if (received)
        tell_end(&state);
    forget_segment(&state);
    release_signals(state.signals, &before);
    struct error later;
    bool finished = depot_finish(&state.depot, received ? error : &later);
    if (!received && !finished)
        command_failure(&later);
    return received && finished;
}
