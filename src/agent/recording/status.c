#include "agent/recording/status.h"

#include "agent/engine.h"
#include "base/time.h"

#include <inttypes.h>

static void add_progress(const struct recording *recording, const char *state, struct buffer *out)
{
    int64_t tenths = (engine_now_ns() - recording->start_ns) / (SECOND / 10);
    buffer_printf(out, "recording %" PRIu32 ": %s %" PRId64 ".%" PRId64 " s, %" PRIu64 " samples",
                  recording->id, state, tenths / 10, tenths % 10, recording->samples);
    if (recording->all_lost)
        buffer_printf(out, ", %" PRIu64 " events lost", recording->all_lost);
    buffer_printf(out, ", %" PRIu64 " bytes to ", recording->bytes);
}

static void add_settings(const struct recording *recording, struct buffer *out)
{
    buffer_text(out, "\n  options: ");
    size_t start = out->size;
    options_format(&recording->options, out);
    buffer_text(out, out->size == start ? "the defaults\n" : "\n");
    if (recording->budget.extra)
        buffer_printf(out, "  the budget has stretched the periods by %" PRId64 " %%\n",
                      recording->budget.extra);
}

struct status status_of(const struct recording *recording, const char *state)
{
    struct status status = {0};
    add_progress(recording, state, &status.progress);
    if (sink_has_files(recording->sink))
        status.files = sink_hold(recording->sink);
    else
        sink_describe(recording->sink, &status.progress);
    add_settings(recording, &status.settings);
    return status;
}

void status_write(const struct status *status, struct buffer *out)
{
    struct error error;
    buffer_append(out, status->progress.bytes, status->progress.size);
    if (status->files)
        sink_describe(status->files, out);
    buffer_append(out, status->settings.bytes, status->settings.size);
    if (status->files && sink_has_failed(status->files, &error))
        buffer_printf(out, "  it failed: %s\n", error.message);
}

void status_free(struct status *status)
{
    buffer_free(&status->progress);
    buffer_free(&status->settings);
    if (status->files)
        sink_release(status->files);
    *status = (struct status){0};
}
