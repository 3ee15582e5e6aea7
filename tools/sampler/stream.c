#include "base/nearest.h"
#include "live/watch.h"
#include "output/jsonl.h"
#include "output/text.h"
#include "recording_flags.h"
#include "schema/event_types.h"

#include <string.h>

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

/* A custom event may have any name, so this refuses nothing. */
static void warn_of_typos(const struct texts *events)
{
    for (size_t i = 0; i < events->count; i++) {
        struct nearest nearest = {.typed = events->items[i]};
        for (size_t id = 0; id < EVENT_ID_COUNT; id++)
            nearest_offer(&nearest, event_types[id].name);
        if (nearest.distance <= 2 && strcmp(nearest.name, nearest.typed) != 0)
            report("taking %s for a custom event; did you mean %s?", nearest.typed, nearest.name);
    }
}

static int run(const struct command *command)
{
    struct error error;
    struct options options;
    struct stream stream = {.selection = &command->selection};
    must(options_parse(&options, "flush=25ms", &error));
    if (!selection_has_event(&command->selection, "cpu"))
        options.interval_ns = 0;
    if (!recording_flags_read(command, &options, &error))
        return command_misuse(command, "%s", error.message);
    warn_of_typos(&command->selection.events);
    struct feed *feed = feed_find(command->operands.items[0], &options,
                                  (struct feed_user){begin, end, &stream}, &error);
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
            {"sampler stream shop --event gc | jq '.duration_ns // empty'", "Follow the pauses"},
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
