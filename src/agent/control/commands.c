/* The commands for recordings that last. */
#include "agent/control/control.h"

#include "agent/recording/roster.h"
#include "agent/trace/trace.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static bool names_file(const struct options *options)
{
    struct options defaults;
    options_init(&defaults);
    return strcmp(options->file, defaults.file) != 0;
}

static struct sink *open_sink(const struct options *options, bool awaited, struct error *error)
{
    struct sink_plan plan = {NULL, options->window_ns, awaited, roster_wake};
    if (!options->window_ns || names_file(options)) {
        plan.outlet = file_outlet_new(options);
        if (!plan.outlet) {
            error_set(error, "out of memory");
            return NULL;
        }
    }
    struct sink *sink = sink_new(plan, error);
    if (!sink || !awaited || sink_await_open(sink, error))
        return sink;
    sink_close(sink);
    sink_release(sink);
    return NULL;
}

static void add_status(const struct recording *recording, struct buffer *answer)
{
    engine_lock();
    struct status status = status_of(recording, "running for");
    status_write(&status, answer);
    status_free(&status);
    trace_summarise(&recording->options, answer);
    engine_unlock();
}

static void add_notice(void *context, const struct event *event)
{
    if (event_id_of(event) == EVENT_NOTICE)
        buffer_printf(context, "notice: %s\n", event->values[NOTICE_MESSAGE].text);
}

static void add_notices(struct buffer *answer)
{
    engine_lock();
    engine_describe(add_notice, answer);
    engine_unlock();
}

uint32_t control_start(const struct options *options, struct buffer *answer, struct error *error)
{
    struct sink *sink = open_sink(options, answer, error);
    struct recording *recording = sink ? recording_new(options, sink) : NULL;
    if (!recording)
        return sink && error_set(error, "out of memory");
    recording->lasting = true;
    roster_lock();
    uint32_t id = roster_add(recording, error) ? recording->id : 0;
    if (id && answer) {
        add_status(recording, answer);
        add_notices(answer);
    }
    /* The sink may have failed before the roster knew of it. */
    if (id && sink_has_failed(sink, error))
        roster_wake();
    roster_unlock();
    return id;
}

static void explain_absence(struct error *error)
{
    struct buffer last = {0};
    if (roster_last_end()) {
        buffer_byte(&last, '\n');
        status_write(roster_last_end(), &last);
    }
    error_set(error, "no recording is running; sampler start begins one%s", buffer_string(&last));
    buffer_free(&last);
}

static struct recording *find(uint32_t id, struct error *error)
{
    struct recording *found = NULL;
    bool any = id == CONTROL_LATEST || id >= CONTROL_WINDOW;
    for (struct recording *each = roster_first(); each; each = each->next) {
        if (!each->lasting || (!any && id != each->id))
            continue;
        if (!found ||
            (id == CONTROL_WINDOW && each->options.window_ns && !found->options.window_ns))
            found = each;
    }
    if (!found && !any)
        error_set(error,
                  "recording %" PRIu32 " is not running, or is a subscriber's; sampler "
                  "status lists them",
                  id);
    else if (!found)
        explain_absence(error);
    return found;
}

bool control_is_running(uint32_t id, struct error *error)
{
    roster_lock();
    bool is_running = find(id, error);
    roster_unlock();
    return is_running;
}

bool control_stop(uint32_t id, struct buffer *answer, struct error *error)
{
    struct status stopped[ROSTER_MAX_RECORDINGS];
    struct buffer others = {0};
    size_t count = 0;
    roster_lock();
    for (struct recording *found; (!count || id == CONTROL_ALL) && (found = find(id, error));)
        roster_remove(found, &stopped[count++]);
    for (const struct recording *each = roster_first(); each; each = each->next)
        if (each->lasting)
            add_status(each, &others);
    roster_unlock();
    bool ok = count;
    for (size_t i = 0; i < count; i++) {
        ok &= !stopped[i].files || sink_await_written(stopped[i].files, error);
        status_write(&stopped[i], answer);
        status_free(&stopped[i]);
    }
    buffer_text(answer, buffer_string(&others));
    buffer_free(&others);
    return ok;
}

static void add_header(void *context, const struct event *event)
{
    if (event_id_of(event) == EVENT_SETTING)
        buffer_printf(context, "%s: %s\n", event->values[SETTING_NAME].text,
                      event->values[SETTING_VALUE].text);
    else
        add_notice(context, event);
}

void control_status(struct buffer *answer)
{
    roster_lock();
    for (const struct recording *each = roster_first(); each; each = each->next)
        add_status(each, answer);
    if (roster_first()) {
        engine_lock();
        engine_describe(add_header, answer);
        engine_unlock();
    } else {
        buffer_text(answer, "idle\n");
        if (roster_last_end())
            status_write(roster_last_end(), answer);
    }
    roster_unlock();
}

bool control_dump(uint32_t id, int fd, bool (*accept)(int fd), struct error *error)
{
    roster_lock();
    struct recording *recording = find(id, error);
    struct sink *sink = recording ? sink_hold(recording->sink) : NULL;
    engine_lock();
    if (recording && recording->begun) {
        engine_settle();
        recording_flush(recording, engine_now_ns(), PARCEL_CLOSES);
    }
    engine_unlock();
    roster_unlock();
    if (!sink)
        return false;
    bool ok = sink_await_written(sink, error) &&
              (((!accept || accept(fd)) && sink_dump(sink, fd)) ||
               error_set(error, "cannot copy the recording: %s", strerror(errno)));
    sink_release(sink);
    return ok;
}
