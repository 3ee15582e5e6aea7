/* The events that describe a recording: its process, settings, counters and notices. */
#include "model/intake.h"
#include "schema/event_types.h"

#include <string.h>

enum {
    /* Of each kind. Real recordings have a few dozen, and each is found by a linear search. */
    MAX_DESCRIPTIONS = 4096
};

static const char *text_field(struct profile *profile, const struct event *event, const char *name)
{
    int field = typed_field(event->type, name, FIELD_TEXT);
    return profile_text(profile, field < 0 ? "" : event->values[field].text);
}

static uint64_t count_field(const struct event *event, const char *name)
{
    int field = typed_field(event->type, name, FIELD_COUNT);
    return field < 0 ? 0 : event->values[field].number;
}

static bool take_process(struct profile *profile, const struct event *event)
{
    struct process process = {.pid = count_field(event, "pid"),
                              .cpus = count_field(event, "cpus"),
                              .host = text_field(profile, event, "host"),
                              .main = text_field(profile, event, "main"),
                              .jvm = text_field(profile, event, "jvm"),
                              .java_version = text_field(profile, event, "java_version")};
    const uint64_t key[] = {process.pid, (uintptr_t)process.host};
    profile->process = intern_add(&profile->process_keys, key, sizeof key);
    must(profile->process);
    array_extend(&profile->processes, profile->process);
    profile->processes.items[profile->process - 1] = process;
    return true;
}

/* EVENT.period announces a series even if no sample of it follows. */
static void take_period(struct profile *profile, struct setting setting)
{
    const char *suffix = strrchr(setting.name, '.');
    uint64_t period = strtoull(setting.value, NULL, 10);
    if (!suffix || strcmp(suffix, ".period") != 0 || !period)
        return;
    const char *name =
        catalog_text(profile->catalog, setting.name, (size_t)(suffix - setting.name));
    must(name);
    struct series *series = intake_series(profile, name);
    if (!series)
        return;
    if (!series->period || period < series->period)
        series->period = period;
    for (size_t i = 0; i < EVENT_ID_COUNT && series->label == series->name; i++) {
        if (type_is_sample(&event_types[i]) && strcmp(event_types[i].name, name) == 0) {
            series->label = event_types[i].label;
            series->unit = event_types[i].fields[SAMPLE_WEIGHT].kind;
        }
    }
}

static bool take_setting(struct profile *profile, const struct event *event)
{
    struct setting setting = {text_field(profile, event, "name"),
                              text_field(profile, event, "value")};
    size_t at = 0;
    while (at < profile->settings.count && profile->settings.items[at].name != setting.name)
        at++;
    if (at < MAX_DESCRIPTIONS) {
        array_extend(&profile->settings, at + 1);
        profile->settings.items[at] = setting;
        take_period(profile, setting);
    }
    return true;
}

static bool take_counter(struct profile *profile, const struct event *event)
{
    if (!filter_time(&profile->intake->filter, event->time_ns))
        return false;
    const char *name = text_field(profile, event, "name");
    size_t at = 0;
    while (at < profile->counters.count && profile->counters.items[at].name != name)
        at++;
    if (at < MAX_DESCRIPTIONS) {
        array_extend(&profile->counters, at + 1);
        profile->counters.items[at].name = name;
        profile->counters.items[at].value += count_field(event, "added");
    }
    return true;
}

static bool take_notice(struct profile *profile, const struct event *event)
{
    if (profile->notices.count < MAX_DESCRIPTIONS)
        texts_add_once(&profile->notices, text_field(profile, event, "message"));
    return true;
}

static bool take_other_header(struct profile *profile, const struct event *event)
{
    calls_add(&profile->calls, event);
    return true;
}

void description_route(struct route *route)
{
    static bool (*const takers[])(struct profile *, const struct event *) = {
        [EVENT_PROCESS] = take_process,
        [EVENT_SETTING] = take_setting,
        [EVENT_COUNTER] = take_counter,
        [EVENT_NOTICE] = take_notice,
    };
    if (type_is_sample(route->type))
        return;
    if (route->type->flags & EVENT_HEADER)
        route->describe = take_other_header;
    for (size_t i = 0; i < COUNT_OF(takers); i++)
        if (strcmp(route->type->name, event_types[i].name) == 0)
            route->describe = takers[i];
}
