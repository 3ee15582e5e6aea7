#include "agent/recording/recording.h"

#include "agent/engine.h"
#include "base/time.h"
#include "encoder/encoder.h"
#include "schema/trace_pattern.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    BLOCK_BYTES = 1 << 20, /* before compression */
    WINDOW_SEGMENTS = 8    /* a window is trimmed by whole segments */
};

static _Atomic bool traces_annotated;

static void add_pair(struct recording *recording, enum event_id id, const char *name,
                     union value value)
{
    encoder_add(recording->encoder,
                &(struct event){&event_types[id], engine_now_ns(),
                                .values = (union value[]){{.text = name}, value}});
}

static void add_stretch(struct recording *recording)
{
    char text[32];
    int64_t stretch = STRETCH_ONE + recording->budget.extra;
    snprintf(text, sizeof text, "%" PRId64 ".%02" PRId64, stretch / STRETCH_ONE,
             stretch % STRETCH_ONE);
    add_pair(recording, EVENT_SETTING, "budget.stretch", (union value){.text = text});
}

static void add_losses(struct recording *recording)
{
    add_pair(recording, EVENT_NOTICE, recording->loss, (union value){0});
    recording->loss = NULL;
    for (size_t id = 0; id <= EVENT_ID_COUNT; id++) {
        char name[LOSS_NAME_BYTES];
        if (recording->lost[id])
            add_pair(recording, EVENT_COUNTER, event_loss_name(id, name),
                     (union value){recording->lost[id]});
        recording->lost[id] = 0;
    }
}

static void tailor(void *context, const struct event *event)
{
    tailor_event(&((struct recording *)context)->tailor, event);
}

static void take(void *context, const struct event *event)
{
    struct recording *recording = context;
    if (recording->select)
        recording->select(&recording->options, event, tailor, recording);
    else
        tailor(recording, event);
}

static void describe(struct recording *recording)
{
    if (recording->described || recording->paused)
        return;
    recording->described = true;
    engine_describe(take, recording);
    if (recording->options.budget_ppm)
        add_stretch(recording);
    if (recording->loss)
        add_losses(recording);
}

static void note_loss(struct recording *recording, size_t id, uint64_t count)
{
    recording->lost[id] += count;
    recording->all_lost += count;
}

/* Of the counters that come during a pause, those of the engine's own losses must not be lost. */
static void keep_if_loss(struct recording *recording, const union value *counter)
{
    char name[LOSS_NAME_BYTES];
    for (size_t id = 0; id <= EVENT_ID_COUNT; id++)
        if (strcmp(counter[COUNTER_NAME].text, event_loss_name(id, name)) == 0)
            note_loss(recording, id, counter[COUNTER_ADDED].number);
}

static void add(void *context, const struct event *event)
{
    struct recording *recording = context;
    if (!recording->paused) {
        recording->samples += (event->type->flags & EVENT_SAMPLED) != 0;
        encoder_add(recording->encoder, event);
    } else if (event_id_of(event) == EVENT_COUNTER) {
        keep_if_loss(recording, event->values);
    } else if (!(event->type->flags & EVENT_HEADER)) {
        note_loss(recording, event_id_of(event), 1);
    }
}

void recordings_trace_annotated(void)
{
    traces_annotated = true;
}

struct recording *recording_new(const struct options *options, struct sink *sink)
{
    struct recording *recording = calloc(1, sizeof *recording);
    struct encoder *encoder = recording ? encoder_new(engine_catalog()) : NULL;
    if (!encoder) {
        free(recording);
        sink_close(sink);
        sink_release(sink);
        return NULL;
    }
    recording->options = *options;
    if (traces_annotated && options->traced)
        option_list_add(recording->options.trace, TRACE_ANNOTATED, strlen(TRACE_ANNOTATED));
    recording->sink = sink;
    recording->encoder = encoder;
    recording->tailor.asked = &recording->options;
    recording->tailor.catalog = engine_catalog();
    recording->tailor.add = add;
    recording->tailor.context = recording;
    tailor_init(&recording->tailor);
    return recording;
}

void recording_free(struct recording *recording)
{
    sink_close(recording->sink);
    sink_release(recording->sink);
    encoder_free(recording->encoder);
    tailor_free(&recording->tailor);
    buffer_free(&recording->block);
    free(recording);
}

void recording_begin(struct recording *recording)
{
    recording->begun = true;
    recording->start_ns = recording->file_start_ns = recording->segment_start_ns =
        recording->block_start_ns = engine_now_ns();
    budget_begin(&recording->budget, recording->options.budget_ppm, recording->start_ns);
}

static bool encode(struct recording *recording, int64_t to_ns, enum parcel_end end)
{
    static const enum block_end block_ends[] = {BLOCK_CONTINUES, BLOCK_ENDS_SEGMENT,
                                                BLOCK_ENDS_RECORDING, BLOCK_ENDS_RECORDING};
    recording->block.size = 0;
    recording->block.failed = false;
    return encoder_flush(recording->encoder, recording->block_start_ns, to_ns, block_ends[end],
                         &recording->block);
}

static bool segment_is_full(const struct recording *recording)
{
    return encoder_is_full(recording->encoder) ||
           (recording->options.window_ns &&
            recording->segment_bytes >= SINK_WINDOW_BYTES / WINDOW_SEGMENTS);
}

void recording_flush(struct recording *recording, int64_t now_ns, enum parcel_end end)
{
    if (recording->paused)
        return;
    describe(recording);
    if (sink_is_cut_short(recording->sink))
        add_pair(recording, EVENT_NOTICE,
                 "The window is shorter than was asked, because it has filled its 64 MiB. "
                 "Lower the rates to keep more.",
                 (union value){0});
    now_ns = MAX(now_ns, recording->block_start_ns);
    bool behind = sink_backlog(recording->sink) > SINK_BACKLOG_BYTES;
    if (behind || segment_is_full(recording))
        end = MAX(end, PARCEL_ENDS_SEGMENT);
    if (encode(recording, now_ns, end) &&
        sink_put(recording->sink, &recording->block, now_ns, end)) {
        recording->bytes += recording->block.size;
        recording->file_bytes += recording->block.size;
        recording->segment_bytes += recording->block.size;
    } else {
        end = PARCEL_ENDS_SEGMENT;
        encode(recording, now_ns, end);
        recording->loss = "Events were lost because memory ran out.";
    }
    recording->block_start_ns = now_ns;
    if (end >= PARCEL_ENDS_SEGMENT) {
        recording->described = false;
        recording->segment_start_ns = now_ns;
        recording->segment_bytes = 0;
    }
    if (end == PARCEL_ENDS_FILE) {
        recording->file_bytes = 0;
        recording->file_start_ns = now_ns;
    }
    recording->paused = behind;
}

static void resume(struct recording *recording, int64_t now_ns)
{
    recording->paused = false;
    recording->block_start_ns = now_ns;
    recording->loss = recording->lasting
                          ? "Events were lost because the disk did not keep up."
                          : "Events were lost because this subscriber did not keep up.";
}

void recording_end(struct recording *recording)
{
    if (recording->paused)
        resume(recording, engine_now_ns());
    recording_flush(recording, engine_now_ns(), PARCEL_CLOSES);
    recording->begun = false;
}

void recording_event(struct recording *recording, const struct event *event)
{
    if (event_id_of(event) == EVENT_COUNTER)
        budget_count(&recording->budget, event->values[COUNTER_NAME].text,
                     event->values[COUNTER_ADDED].number);
    describe(recording);
    take(recording, event);
    if (encoder_pending_bytes(recording->encoder) > BLOCK_BYTES)
        recording_flush(recording, engine_now_ns(), PARCEL_CONTINUES);
}

/* The time left of a span, or INT64_MAX if there is none. */
static int64_t left_ns(int64_t start_ns, int64_t span_ns, int64_t now_ns)
{
    return span_ns ? span_ns - (now_ns - start_ns) : INT64_MAX;
}

static void end_file(struct recording *recording, int64_t now_ns)
{
    if (recording->options.live) {
        engine_settle(); /* so that each file ends with a census */
        now_ns = engine_now_ns();
    }
    recording_flush(recording, now_ns, PARCEL_ENDS_FILE);
}

int64_t recording_round(struct recording *recording, int64_t now_ns)
{
    const struct options *options = &recording->options;
    if (recording->paused && sink_backlog(recording->sink) < SINK_BACKLOG_BYTES / 2)
        resume(recording, now_ns);
    if (recording->paused)
        return options->flush_ns;
    /* The last tenth is for the drain and the write; a round that comes a little early will do. */
    int64_t block_ns = options->flush_ns / 10 * 9;
    int64_t segment_ns = options->window_ns / WINDOW_SEGMENTS;
    if (left_ns(recording->file_start_ns, options->rotate.time_ns, now_ns) <= 0)
        end_file(recording, now_ns);
    else if (left_ns(recording->segment_start_ns, segment_ns, now_ns) <= 0)
        recording_flush(recording, now_ns, PARCEL_ENDS_SEGMENT);
    else if (!recording->bytes ||
             left_ns(recording->block_start_ns, block_ns, now_ns) <= block_ns / 8)
        recording_flush(recording, now_ns, PARCEL_CONTINUES);
    if (options->rotate.bytes && recording->file_bytes >= (uint64_t)options->rotate.bytes)
        end_file(recording, now_ns);
    int64_t soonest_ns = MIN(left_ns(recording->file_start_ns, options->rotate.time_ns, now_ns),
                             left_ns(recording->segment_start_ns, segment_ns, now_ns));
    return MIN(soonest_ns, left_ns(recording->block_start_ns, block_ns, now_ns));
}

void recording_wish(const struct recording *recording, struct options *wished)
{
    *wished = recording->options;
    if (!*wished->custom)
        option_list_add(wished->custom, CUSTOM_ALL, strlen(CUSTOM_ALL));
    budget_apply(&recording->budget, wished);
}

bool recording_review_budget(struct recording *recording, int64_t now_ns)
{
    if (budget_wants_counters(&recording->budget, now_ns))
        engine_count();
    if (!budget_review(&recording->budget, now_ns, !recording->thins))
        return false;
    if (recording->described)
        add_stretch(recording);
    return true;
}

void recording_retune(struct recording *recording, const struct options *engine)
{
    struct options wished;
    recording_wish(recording, &wished);
    recording->thins = tailor_retune(&recording->tailor, &wished, engine);
}
