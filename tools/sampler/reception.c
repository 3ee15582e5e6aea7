#include "reception.h"

#include "base/file.h"
#include "base/time.h"
#include "model/calls.h"
#include "model/memory.h"
#include "output/text.h"
#include "reader/reader.h"

#include <errno.h>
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
    struct catalog catalog;
    struct reader *reader;
    struct intern notices;
    struct calls calls;
    int file, signals;
    bool on_terminal, shows_notices, ending, over;
    int64_t start_ns, deadline_ns;
    uint64_t samples, overdue_reads;
};

static void erase_progress(const struct state *state)
{
    if (state->on_terminal)
        fputs(ERASE_LINE, stderr);
}

/* A notice such as "nothing matches" is worth knowing before the time is up. */
static void show_notice(struct state *state, const char *message)
{
    size_t shown = intern_count(&state->notices);
    if (shown < MAX_SHOWN_NOTICES &&
        intern_add(&state->notices, message, strlen(message)) > shown) {
        erase_progress(state);
        text_print(stderr, "sampler: ", message, "\n");
    }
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
    if (state->shows_notices && strcmp(type->name, "notice") == 0 && type->field_count &&
        type->fields[0].kind == FIELD_TEXT)
        show_notice(state, event->values[0].text);
    if (state->shows_notices && type->flags & EVENT_HEADER)
        calls_add(&state->calls, event);
}

static void show_progress(const struct state *state)
{
    fprintf(stderr, ERASE_LINE "%.0f s", (double)(now_ns() - state->start_ns) / SECOND);
    if (state->reception.duration_ns)
        fprintf(stderr, " of %.0f s", (double)state->reception.duration_ns / SECOND);
    fprintf(stderr, ", %s samples, %s", amount_of((double)state->samples, FIELD_COUNT).text,
            amount_of((double)reader_status(state->reader)->bytes, FIELD_BYTES).text);
}

static bool take_bytes(struct state *state, struct error *error)
{
    static uint8_t bytes[65536];
    ssize_t size = read(state->reception.socket, bytes, sizeof bytes);
    state->over = size <= 0;
    if (state->over)
        return true;
    if (!state->reception.live)
        state->deadline_ns = now_ns() + END_PATIENCE_NS;
    return reader_feed(state->reader, bytes, (size_t)size, error) &&
           (file_write(state->file, bytes, (size_t)size) ||
            error_set(error, "cannot write the recording: %s", strerror(errno)));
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
        show_misses(state);
        if (state->on_terminal)
            show_progress(state);
        /* Time in which we were suspended is not the agent's fault, so what waits is read. */
        int64_t late_ns = now_ns() - state->deadline_ns;
        state->overdue_reads += late_ns > 0;
        if (late_ns > 0 && (ready == 0 || state->overdue_reads > MAX_OVERDUE_READS))
            return error_set(error, "the JVM did not finish the recording in time");
    }
    return reader_finish(state->reader, error);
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
    if (!reader_status(state->reader)->closed)
        report("the recording was cut short; the JVM may have been killed");
    else if (state->reception.live && !state->ending &&
             (!state->reception.duration_ns || elapsed_ns < state->reception.duration_ns - SECOND))
        report("the JVM has exited");
    if (state->reception.live)
        report("recorded %s samples in %s", amount_of((double)state->samples, FIELD_COUNT).text,
               amount_of((double)elapsed_ns, FIELD_DURATION).text);
}

bool reception_run(struct reception reception, struct outcome *outcome, struct error *error)
{
    sigset_t before;
    struct state state = {reception, .signals = catch_signals(&before), .start_ns = now_ns(),
                          .file = outcome_open(outcome, error),
                          .on_terminal = reception.live && isatty(STDERR_FILENO)};
    state.calls.catalog = &state.catalog;
    /* A conversion reports them too, but only at the end. */
    state.shows_notices = state.on_terminal || (reception.live && !outcome->format);
    bool open_ended = reception.live && !reception.duration_ns;
    state.deadline_ns =
        open_ended ? INT64_MAX : state.start_ns + reception.duration_ns + END_PATIENCE_NS;
    state.reader = reader_new(&state.catalog, (struct reader_listener){take_event, NULL, &state});
    must(state.reader);
    if (state.file >= 0 && reception.live)
        text_print(stderr, "sampler: recording ", reception.name, "; Ctrl-C ends it\n");
    bool received = state.file >= 0 && receive(&state, error);
    erase_progress(&state);
    close(reception.socket);
    if (state.file >= 0)
        close(state.file);
    if (received)
        tell_end(&state);
    bool has_data = reader_status(state.reader)->blocks;
    reader_free(state.reader);
    catalog_free(&state.catalog);
    intern_free(&state.notices);
    calls_free(&state.calls);
    release_signals(state.signals, &before);
    struct error later;
    if (!received && has_data && !outcome_finish(outcome, &later))
        command_failure(&later);
    return received && outcome_finish(outcome, error);
}
