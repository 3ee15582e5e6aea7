#include "schema/options.h"

#include "base/array.h"
#include "base/time.h"
#include "schema/custom.h"
#include "schema/event.h"
#include "schema/trace_pattern.h"

#include <string.h>
#include <strings.h>

#define FIELD(name) offsetof(struct options, name)

/* The agent writes recordings only, so a name that promises anything else is a mistake. */
bool options_check_recording_name(const char *path, struct error *error)
{
    static const char *const converted[] = {
        ".html",  ".htm", ".svg", ".collapsed", ".folded", ".txt",       ".jfr",
        ".pprof", ".pb",  ".gz",  ".json",      ".jsonl",  ".speedscope"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(converted); i++)
        if (strcasecmp(extension, converted[i]) == 0) {
            int stem = (int)(extension - path);
            return error_set(error,
                             "file=%s: the agent writes only recordings; use file=%.*s.smp, then "
                             "run: sampler convert %.*s.smp -o %s",
                             path, stem, path, stem, path, path);
        }
    return true;
}

const struct option_type option_types[] = {
    {"interval", OPTION_TIME, FIELD(interval_ns), "TIME",
     "CPU time between samples, from 100us; off for none", .fallback = "10ms",
     .least = 100 * MICROSECOND, .most = 3600 * SECOND, .events = "cpu", .letter = 'i'},
    {"depth", OPTION_COUNT, FIELD(depth), "N", "frames kept of each stack", .fallback = "2048",
     .least = 1, .most = STACK_MAX_DEPTH / 2, .required = true},
    {"walker", OPTION_CHOICE, FIELD(walker), "auto|agct",
     "agct takes every Java stack from AsyncGetCallTrace", .fallback = "auto"},
    {"kernel", OPTION_FLAG, FIELD(kernel), .help = "add kernel frames, where perf events allow"},
    {"wall", OPTION_TIME, FIELD(wall_ns), "TIME",
     "sample every thread this often, whatever it is doing", .bare = "50ms", .least = MILLISECOND,
     .most = 3600 * SECOND, .events = "wall"},
    {"alloc", OPTION_SIZE, FIELD(alloc_bytes), "SIZE", "sample allocations, one in each SIZE bytes",
     .bare = "512k", .least = 1, .most = 1 << 30, .events = "alloc"},
    {"live", OPTION_FLAG, FIELD(live),
     .help = "track which sampled objects survive collections; implies alloc",
     .events = "live census"},
    {"lock", OPTION_TIME, FIELD(lock_ns), "TIME",
     "sample contended locks and other waits, one in each TIME waited", .bare = "10us", .least = 1,
     .most = 3600 * SECOND, .events = "lock wait"},
    {"trace", OPTION_LIST, FIELD(trace), "PATTERN[:TIME]",
     "count and time matching methods, and keep calls slower than TIME; may repeat",
     .events = "calls call call_span traced", .check = trace_pattern_check},
    {"follow", OPTION_COUNT, FIELD(follow), "N",
     "also trace what traced methods call, N levels down", .most = TRACE_MAX_FOLLOW},
    {"traced", OPTION_FLAG, FIELD(traced),
     .help = "trace the methods that are marked with sampler.jar's @Traced", .fallback = "on"},
    {"custom", OPTION_LIST, FIELD(custom), "NAME[:TIME][:stack|:nostack]",
     "keep only these of the application's own events, or none with off; may repeat",
     .check = custom_item_check},
    {"periodic", OPTION_TIME, FIELD(periodic_ns), "TIME",
     "read physical memory, CPU load and the heap this often", .bare = "1s",
     .least = 10 * MILLISECOND, .most = 86400 * SECOND, .events = "physical_memory cpu_load heap"},
    {"file", OPTION_PATH, FIELD(file), "PATH",
     "the recording; %p is the pid, %t the time, %h the host", .fallback = "sampler-%p-%t.smp",
     .check = options_check_recording_name, .lasting = true},
    {"duration", OPTION_TIME, FIELD(duration_ns), "TIME", "stop after this long",
     .least = MILLISECOND, .most = 3650 * (86400 * SECOND), .letter = 'd'},
    {"rotate", OPTION_LIMIT, FIELD(rotate), "TIME|SIZE",
     .help = "start a new file this often (10m) or at this size (10mb)", .lasting = true},
    {"keep", OPTION_LIMIT, FIELD(keep), "TIME|SIZE",
     .help = "delete this recording's oldest files, beyond this age or total size",
     .lasting = true},
    {"window", OPTION_TIME, FIELD(window_ns), "TIME",
     "keep only the last TIME, in memory, for sampler dump", .least = 100 * MILLISECOND,
     .most = 30 * (86400 * SECOND), .lasting = true},
    {"flush", OPTION_TIME, FIELD(flush_ns), "TIME", "hand events on at least this often",
     .fallback = "1s", .least = 10 * MILLISECOND, .most = 3600 * SECOND, .required = true},
    {"budget", OPTION_PERCENT, FIELD(budget_ppm), "PERCENT",
     "lower the rates to keep the profiler's cost under this share of the JVM's CPU", .least = 100,
     .most = 1000000},
    {"idle", OPTION_FLAG, FIELD(idle), .help = "load, and wait for a command", .lasting = true},
    {0}};

static bool asks_for_events(const struct options *options)
{
    for (const struct option_type *type = option_types; type->name; type++)
        if (type->events && !type->fallback && option_is_on(type, options))
            return true;
    return false;
}

bool options_check(const struct options *options, struct error *error)
{
    if ((options->keep.time_ns || options->keep.bytes) && !options_rotate(options))
        return error_set(error, "keep deletes whole files, so it needs rotate, as in rotate=10m");
    if (options->idle && asks_for_events(options))
        return error_set(error, "idle starts no recording, so it takes no events to record; give "
                                "them to sampler start or sampler record");
    if (options->follow && !*options->trace)
        return error_set(error, "follow starts from traced methods, so it needs trace=PATTERN");
    if (options->window_ns && options_rotate(options))
        return error_set(error, "window keeps events in memory, and rotate in files: choose one");
    if (options->rotate.time_ns && options->rotate.time_ns < 10 * MILLISECOND)
        return error_set(error, "rotate is too short: the least is 10ms");
    return true;
}
