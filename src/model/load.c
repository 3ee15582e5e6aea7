#include "model/load.h"

#include "base/nearest.h"
#include "model/intake.h"
#include "model/origins.h"
#include "model/progress.h"
#include "model/single_calls.h"
#include "reader/input.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct source {
    const char *path;
    FILE *copy; /* of a pipe that must be read twice */
};

struct loading {
    ARRAY(struct source) sources;
    struct progress progress;
    struct profile *profile, *survey;
};

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

static const char *source_name(const struct source *source)
{
    return is_standard_input(source->path) ? "standard input" : source->path;
}

static bool copy_source(struct source *source, struct error *error)
{
    FILE *from = is_standard_input(source->path) ? stdin : fopen(source->path, "re");
    source->copy = from ? tmpfile() : NULL;
    char bytes[1 << 16];
    bool copied = source->copy;
    while (copied && !feof(from)) {
        size_t size = fread(bytes, 1, sizeof bytes, from);
        copied = !ferror(from) && fwrite(bytes, 1, size, source->copy) == size;
    }
    if (!copied || fflush(source->copy))
        copied = error_set(error, "cannot keep a temporary copy of %s: %s", source_name(source),
                           strerror(errno));
    if (from && from != stdin)
        fclose(from);
    return copied;
}

static bool add_sources(struct loading *loading, const struct texts *paths, unsigned passes,
                        struct error *error)
{
    for (size_t i = 0; i < paths->count; i++) {
        must(array_push(&loading->sources, (struct source){.path = paths->items[i]}));
        struct stat file = {.st_mode = S_IFIFO};
        if (!is_standard_input(paths->items[i]) && stat(paths->items[i], &file))
            return error_set(error, "cannot open %s: %s", paths->items[i], strerror(errno));
        loading->progress.total_bytes += passes * (uint64_t)file.st_size;
        if (passes > 1 && S_ISFIFO(file.st_mode) && !copy_source(&loading->sources.items[i], error))
            return false;
    }
    return true;
}

static bool read_sources(struct loading *loading, struct profile *profile, struct error *error)
{
    struct progress *progress = &loading->progress;
    profile->intake->censuses.holds_back = true;
    for (size_t i = 0; i < loading->sources.count; i++) {
        const struct source *source = &loading->sources.items[i];
        if (source->copy &&
            (dup2(fileno(source->copy), STDIN_FILENO) < 0 || lseek(STDIN_FILENO, 0, SEEK_SET) < 0))
            return error_set(error, "cannot read %s: %s", source_name(source), strerror(errno));
        profile_begin_input(profile, source_name(source));
        progress->status = (struct reader_status){0};
        if (!input_read(source->copy ? "-" : source->path, profile->catalog,
                        progress_listener(progress, profile_listener(profile)), &progress->status,
                        error))
            return false;
        profile_end_input(profile, &progress->status);
        progress->done_bytes += progress->status.bytes;
    }
    census_release(profile);
    return true;
}

/* --thread '*' is how to ask for idle threads, and leaves no call out. */
static bool leaves_threads_out(const struct selection *selection)
{
    struct selection rest = *selection;
    if (rest.threads.count == 1 && strcmp(rest.threads.items[0], "*") == 0)
        rest.threads.count = 0;
    return selection_picks_threads(&rest);
}

static bool read_selected(struct loading *loading, struct error *error)
{
    struct profile *profile = loading->profile;
    if (!profile->needs.single_calls || !leaves_threads_out(profile->selection))
        return read_sources(loading, profile, error);
    struct single_calls calls;
    single_calls_begin(&calls, profile);
    bool read = read_sources(loading, profile, error);
    single_calls_end(&calls);
    return read;
}

static void note_call(void *context, const struct event *event)
{
    struct loading *loading = context;
    slow_calls_add(&loading->profile->intake->filter.slow_calls, loading->profile->catalog,
                   loading->survey->process, event);
}

static bool is_relative(struct time_bound bound)
{
    return bound.anchor != BOUND_NONE && bound.anchor != BOUND_EPOCH;
}

/* A first pass, to learn when the inputs start and end and where their slow calls lie. */
static bool survey(struct loading *loading, struct error *error)
{
    static const struct selection everything;
    const struct selection *selection = loading->profile->selection;
    struct filter *filter = &loading->profile->intake->filter;
    loading->survey =
        profile_new(loading->profile->catalog, &everything,
                    (struct needs){.no_stacks = true, .calls = selection->slow_calls});
    loading->survey->tap = selection->slow_calls ? note_call : NULL;
    loading->survey->tap_context = loading;
    if (!read_sources(loading, loading->survey, error))
        return false;
    if ((selection->from.anchor || selection->to.anchor) && !loading->survey->end_ns)
        return error_set(error, "--from and --to need times, and the input has none.");
    if (selection->slow_calls && !filter->slow_calls.recorded)
        return error_set(error, "--slower-than needs traced calls, and the input has none.\n"
                                "Record with trace=com.acme.Shop.checkout:10ms.");
    filter_set_range(filter, loading->survey->start_ns, loading->survey->end_ns);
    slow_calls_choose(&filter->slow_calls, selection, &loading->survey->calls);
    if (filter->slow_calls.incomplete)
        texts_add(&loading->profile->notices,
                  "calls under 1 ms are covered only if they were kept singly. To keep them all, "
                  "record with a threshold: trace=PATTERN:100us.");
    return true;
}

static bool check_event(const struct profile *profile, const char *name, struct error *error)
{
    const struct texts *recorded = &profile->intake->event_names;
    struct buffer list = {0};
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < recorded->count; i++) {
        if (strcmp(recorded->items[i], name) == 0) {
            buffer_free(&list);
            return true;
        }
        buffer_printf(&list, "%s%s", i ? ", " : "", recorded->items[i]);
        nearest_offer(&nearest, recorded->items[i]);
    }
    if (nearest.name && nearest.distance <= 1)
        error_set(error, "the input has no %s events; did you mean %s?", name, nearest.name);
    else
        error_set(error, "the input has no %s events. It has: %s.", name,
                  list.size ? buffer_string(&list) : "none");
    buffer_free(&list);
    return false;
}

static bool check_events(const struct profile *profile, struct error *error)
{
    if (profile->intake->mixed_event)
        return error_set(error,
                         "cannot merge these inputs: they weigh %s samples in different units.",
                         profile->intake->mixed_event);
    for (size_t i = 0; i < profile->selection->events.count; i++)
        if (!check_event(profile, profile->selection->events.items[i], error))
            return false;
    return true;
}

bool profile_load(struct profile *profile, const struct texts *paths, struct error *error)
{
    const struct selection *selection = profile->selection;
    bool surveys =
        selection->slow_calls || is_relative(selection->from) || is_relative(selection->to);
    struct loading loading = {.profile = profile};
    memory_prepare();
    profile->intake->merging = paths->count > 1;
    /* Or else each JVM's lambdas would part its stacks from the others'. */
    if (paths->count > 1 && !profile->needs.no_stacks && !come_from_one_jvm(paths))
        profile->functions.naming.stable = true;
    bool loaded = add_sources(&loading, paths, surveys ? 2 : 1, error) &&
                  (!surveys || survey(&loading, error)) && read_selected(&loading, error) &&
                  check_events(profile, error);
    progress_end(&loading.progress);
    profile_free(loading.survey);
    for (size_t i = 0; i < loading.sources.count; i++)
        if (loading.sources.items[i].copy)
            fclose(loading.sources.items[i].copy);
    array_free(&loading.sources);
    return loaded;
}
