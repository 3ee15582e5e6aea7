#include "base/time.h"
#include "live/screen.h"
#include "live/watch.h"
#include "recording_flags.h"

#include <unistd.h>

enum {
    WAKE_MS = 200,
    NOTICE_SECONDS = 10
};

struct monitor {
    const struct selection *selection;
    int64_t period_ns;
    size_t rows;
    bool on_terminal;

    struct profile *profile;
    int64_t noticed_ns; /* for how long the notices have been shown */
    struct readings readings;
    struct roll roll;
    struct snapshot snapshot;
    struct browser browser;
};

static void take_event(void *context, const struct event *event)
{
    struct monitor *monitor = context;
    readings_take(&monitor->readings, event);
    roll_take(&monitor->roll, monitor->profile, event);
}

static void begin(void *context, struct feed *feed)
{
    struct monitor *monitor = context;
    struct needs needs = {.calls = true, .callers_first = true};
    monitor->profile = feed_add(feed, profile_new(&feed->catalog, monitor->selection, needs));
    monitor->profile->tap = take_event;
    monitor->profile->tap_context = monitor;
}

static void end(void *context)
{
    roll_free(&((struct monitor *)context)->roll);
}

/* One that told of a loss long ago would read as news. */
static void age_notices(struct monitor *monitor)
{
    struct texts *notices = &monitor->profile->notices;
    if (monitor->browser.is_paused || !notices->count)
        return;
    monitor->noticed_ns += monitor->profile->recorded_ns;
    if (!monitor->on_terminal || monitor->noticed_ns >= NOTICE_SECONDS * SECOND) {
        notices->count = 0;
        monitor->noticed_ns = 0;
    }
}

static void end_period(struct monitor *monitor)
{
    if (!monitor->browser.is_paused)
        snapshot_take(&monitor->snapshot, monitor->profile, &monitor->readings, &monitor->roll);
    if (!monitor->on_terminal) {
        snapshot_print(&monitor->snapshot, monitor->rows, stdout);
        monitor->browser.is_done = fflush(stdout) != 0;
    }
    age_notices(monitor);
    roll_next_period(&monitor->roll, monitor->profile->end_ns);
    profile_clear(monitor->profile);
}

/* Periods are measured in recorded time, so that rates are right however late the events come. */
static int step(void *context)
{
    struct monitor *monitor = context;
    bool is_first = monitor->on_terminal && !monitor->snapshot.header;
    int64_t period_ns = is_first && monitor->period_ns > SECOND ? SECOND : monitor->period_ns;
    bool has_changed = monitor->profile->recorded_ns >= period_ns - period_ns / 8;
    if (has_changed)
        end_period(monitor);
    if (monitor->on_terminal &&
        (screen_take_keys(&monitor->browser, &monitor->snapshot) || has_changed || is_first))
        screen_draw(&monitor->browser, &monitor->snapshot);
    return monitor->browser.is_done ? -1 : WAKE_MS;
}

static bool read_flags(const struct command *command, struct monitor *monitor,
                       struct options *options, struct error *error)
{
    const char *delay = command_flag(command, "delay");
    if (delay && (!quantity_parse(QUANTITY_TIME, delay, &monitor->period_ns) ||
                  monitor->period_ns < SECOND || monitor->period_ns > 3600 * SECOND))
        return error_set(error, "--delay takes a time from 1s to 1h, not '%s'", delay);
    if (!command_limit(command, &monitor->rows, error) ||
        !options_parse(options, "wall=250ms,alloc,lock,custom=off", error))
        return false;
    options->flush_ns = monitor->on_terminal ? SECOND : monitor->period_ns;
    return recording_flags_read(command, options, error);
}

static int run(const struct command *command)
{
    struct error error;
    struct options options;
    struct monitor monitor = {&command->selection, .period_ns = 2 * SECOND, .rows = 10,
                              .on_terminal = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)};
    if (!read_flags(command, &monitor, &options, &error))
        return command_misuse(command, "%s", error.message);
    struct feed *feed = feed_find(command->operands.items[0], &options,
                                  (struct feed_user){begin, end, &monitor}, &error);
    bool runs = feed && (!monitor.on_terminal || screen_open(&error));
    bool ok = runs &&
              watch(feed, (struct watcher){monitor.on_terminal ? STDIN_FILENO : -1, step, &monitor},
                    &error);
    if (runs && monitor.on_terminal)
        screen_close();
    else if (runs && (!monitor.snapshot.header || monitor.profile->recorded_ns >= SECOND / 2))
        end_period(&monitor);
    feed_close(feed);
    browser_free(&monitor.browser);
    snapshot_free(&monitor.snapshot);
    return ok ? EXIT_SUCCESS : command_failure(&error);
}

const struct verb verb_top = {
    .name = "top",
    .summary = "watch a running JVM in the terminal",
    .usage = "TARGET [OPTION...] [SELECTOR...]",
    .description =
        "Shows hot methods, threads, allocations, contended locks and traced methods, with the "
        "heap, GC pauses and the profiler's own cost. It samples CPU time, wall time every 250ms, "
        "allocations and locks, unless an option such as --alloc=off says otherwise.\n\n"
        "Tab or 1 to 5 choose a table, and the arrows a row. Enter opens the row: a method's "
        "callers, a thread's stack, where a class is allocated or locked, what a traced method "
        "threw. Esc goes back. s sorts by the next column, / filters, p pauses and q quits.\n\n"
        "When it is not on a terminal, it prints a plain snapshot for each period.",
    .examples =
        (const struct example[]){
            {"sampler top shop", "Watch a service"},
            {"sampler top shop --trace 'com.acme.*Dao.*'", "Time some of its methods too"},
            {"sampler top shop -d 10s --delay 10s >top.txt", "Save one snapshot"},
            {0},
        },
    .flags =
        (const struct flag[]){
            {"delay", 0, "TIME", .help = "the period that a snapshot covers (default 2s)"},
            {"limit", 'n', "N",
             .help = "rows of a table in plain snapshots, 0 for all (default 10)"},
            {0},
        },
    .more_flags = streaming_flags,
    .selects = true,
    .is_live = true,
    .operands = OPERANDS_TARGET,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
