#include "model/census.h"

#include "model/collector.h"
#include "model/intake.h"
#include "schema/event_types.h"

enum {
    MAX_CENSUS_BYTES = 64 << 20 /* several times what the agent can track */
};

static void empty(struct census *census)
{
    array_free(&census->events);
    intern_free(&census->parts);
}

static struct census *current(struct profile *profile)
{
    struct censuses *censuses = &profile->intake->censuses;
    if (censuses->by_process.count <= profile->process)
        array_extend(&censuses->by_process, (size_t)profile->process + 1);
    return &censuses->by_process.items[profile->process];
}

void census_begin(struct profile *profile, const struct event *event, bool is_selected)
{
    if (!profile->intake->censuses.holds_back) {
        struct series *series = profile_series(profile, event_types[EVENT_LIVE].name);
        if (series && is_selected)
            series_clear(series, profile->needs.moments);
        return;
    }
    struct census *census = current(profile);
    census->is_known = true;
    census->is_filling = is_selected && event->time_ns >= census->time_ns;
    if (census->is_filling) {
        census->time_ns = event->time_ns;
        empty(census);
    }
}

static const void *keep(struct census *census, const void *bytes, size_t size)
{
    uint32_t id = intern_add(&census->parts, size ? bytes : "", size);
    must(id);
    return intern_get(&census->parts, id);
}

static void add(struct profile *profile, struct census *census, struct event event)
{
    union value values[EVENT_MAX_FIELDS] = {0};
    for (uint32_t i = 0; i < event.type->field_count; i++) {
        const union value *value = &event.values[i];
        if (event.type->fields[i].kind == FIELD_TEXT) {
            values[i].text = profile_text(profile, value->text);
        } else if (event.type->fields[i].kind == FIELD_STACK) {
            values[i].stack.depth = value->stack.depth;
            values[i].stack.frames =
                keep(census, value->stack.frames, value->stack.depth * sizeof(uint32_t));
        } else {
            values[i].number = value->number;
        }
    }
    event.values = keep(census, values, event.type->field_count * sizeof *values);
    must(array_push(&census->events, event));
}

bool census_hold(struct profile *profile, const struct event *event)
{
    struct census *census = profile->intake->censuses.holds_back ? current(profile) : NULL;
    if (!census || !census->is_known)
        return false;
    if (!census->is_filling || event->time_ns != census->time_ns)
        return true;
    if (intern_bytes(&census->parts) + array_bytes(&census->events) < MAX_CENSUS_BYTES)
        add(profile, census, *event);
    else
        texts_add_once(&profile->notices,
                       profile_text(profile, "A census of live objects is larger than 64 MB, which "
                                             "is the limit. The rest of it is left out."));
    return true;
}

void census_release(struct profile *profile)
{
    struct censuses *censuses = &profile->intake->censuses;
    censuses->holds_back = false;
    for (size_t i = 0; i < censuses->by_process.count; i++) {
        struct census *census = &censuses->by_process.items[i];
        if (census->events.count)
            profile->process = (uint32_t)i;
        for (size_t at = 0; at < census->events.count; at++)
            profile_listener(profile).event(profile, &census->events.items[at]);
    }
    censuses_free(censuses);
}

void censuses_free(struct censuses *censuses)
{
    for (size_t i = 0; i < censuses->by_process.count; i++)
        empty(&censuses->by_process.items[i]);
    array_free(&censuses->by_process);
}
