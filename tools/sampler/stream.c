#include "live/watch.h"
#include "output/jsonl.h"
#include "output/text.h"
#include "recording_flags.h"

enum {
    WAKE_MS = 1000
};

struct stream {
    const struct selection *selection;
    struct jsonl *jsonl;
};

static void take_event(void *context, const struct event *event)
{
    struct jsonl *jsonl = ((struct stream *)context)->jsonl;
    jsonl_append(jsonl, event);
    text_drain(&jsonl->out, stdout);
}

static void begin(void *context, struct feed *feed)
{
    struct stream *stream = context;
    struct profile *profile = feed_add(
        feed, profile_new(&feed->catalog, stream->selection, (struct needs){.no_stacks = true}));
    profile->tap = take_event;
    profile->tap_context = stream;
    stream->jsonl = jsonl_new(profile);
}

static int step(void *context)
{
    struct jsonl *jsonl = ((struct stream *)context)->jsonl;
    text_flush(&jsonl->out, stdout);
    profile_clear(jsonl->profile);
    return fflush(stdout) == 0 ? WAKE_MS : -1;
}

static void end(void *context)
{
    step(context);
    jsonl_free(((struct stream *)context)->jsonl);
}

/* Asking for an event is enough to have it recorded. */
static void switch_on_selected(const struct selection *selection, struct options *options)
{
    struct error error;
    for (const struct option_type *type = option_types; type->name; type++)
        for (size_t i = 0; i < selection->events.count; i++)
            if ((type->bare || type->kind == OPTION_FLAG) &&
                option_has_event(type, selection->events.items[i]))
                option_set(type, options, NULL, &error);
    if (!selection_has_event(selection, "cpu"))
        options->interval_ns = 0;
}

static int run(const struct command *command)
{
    struct error error;
    struct options options;
    struct target target;
    struct stream stream = {.selection = &command->selection};
    must(options_parse(&options, "flush=25ms", &error));
    switch_on_selected(&command->selection, &options);
    if (!recording_flags_read(command, &options, &error))
        return command_misuse(command, "%s", error.message);
    struct feed *feed =
        target_find(command->operands.items[0], &target, &error)
            ? feed_open(&target, &options, (struct feed_user){begin, end, &stream}, &error)
            : NULL;
    bool ok = feed && watch(feed, (struct watcher){-1, step, &stream}, &error);
    feed_close(feed);
    return ok ? EXIT_SUCCESS : command_failure(&error);
}

const struct verb verb_stream = {
    .name = "stream",
    .summary = "print a running JVM's events as lines of JSON",
    .usage = "TARGET [-d TIME] [OPTION...] [SELECTOR...]",
    .description =
        "Each line is an object with type and time_ns, as in the format jsonl. An event named with "
        "--event is switched on. Events are handed on every 25ms. A reader that falls behind loses "
        "its own events, and gets a notice and a counter that say so; the JVM never waits for it.",
    .examples =
        (const struct example[]){
            {"sampler stream shop --event gc | jq .duration_ns", "Follow the pauses"},
            {"sampler stream shop --trace com.acme.Shop.checkout:50ms --event call",
             "Follow slow calls, with their stacks"},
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
