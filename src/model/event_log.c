#include "model/event_log.h"

#include "model/collector.h"

#include <string.h>

static bool same_type(const struct event_type *left, const struct event_type *right)
{
    bool same = strcmp(left->name, right->name) == 0 && left->field_count == right->field_count;
    for (uint32_t i = 0; same && i < left->field_count; i++)
        same = left->fields[i].kind == right->fields[i].kind &&
               strcmp(left->fields[i].name, right->fields[i].name) == 0;
    return same;
}

size_t event_log_for(struct profile *profile, const struct event_type *type)
{
    for (size_t i = 0; i < profile->logs.count; i++)
        if (same_type(profile->logs.items[i].type, type))
            return i;
    struct event_log log = {type, typed_field(type, "duration_ns", FIELD_DURATION),
                            .keep_every = 1};
    must(array_push(&profile->logs, log));
    return profile->logs.count - 1;
}

static uint64_t duration_of(const struct event_log *log, const struct event *event)
{
    return log->duration_field < 0 ? 0 : event->values[log->duration_field].number;
}

static int compare_numbers(const void *left, const void *right)
{
    return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static uint64_t median_duration(const struct event_log *log)
{
    uint64_t *durations = allocate(log->kept.count, sizeof *durations);
    for (size_t i = 0; i < log->kept.count; i++)
        durations[i] = duration_of(log, &log->kept.items[i]);
    qsort(durations, log->kept.count, sizeof *durations, compare_numbers);
    uint64_t median = durations[log->kept.count / 2];
    free(durations);
    return median;
}

/* Keeps what is longer than the median; where durations tie or are absent, every second event. */
static void halve(struct event_log *log)
{
    uint64_t median = median_duration(log);
    if (median == log->keep_above_ns)
        log->keep_every *= 2;
    log->keep_above_ns = median;
    size_t kept = 0;
    size_t ties = 0;
    for (size_t i = 0; i < log->kept.count; i++) {
        struct event event = log->kept.items[i];
        uint64_t duration_ns = duration_of(log, &event);
        if (duration_ns > median || (duration_ns == median && ties++ % 2 == 0))
            log->kept.items[kept++] = event;
        else
            free((void *)event.values);
    }
    log->kept.count = kept;
}

static void keep(struct event_log *log, struct profile *profile, struct event event)
{
    union value *values = allocate(event.type->field_count, sizeof *values);
    for (uint32_t i = 0; i < event.type->field_count; i++) {
        values[i] = event.values[i];
        if (event.type->fields[i].kind == FIELD_TEXT)
            values[i].text = profile_text(profile, values[i].text);
        else if (event.type->fields[i].kind == FIELD_STACK)
            values[i] = (union value){.number = profile_add_stack(profile, values[i].stack)};
    }
    event.type = log->type;
    event.values = values;
    must(array_push(&log->kept, event));
}

void event_log_add(struct event_log *log, struct profile *profile, const struct event *event)
{
    uint64_t duration_ns = duration_of(log, event);
    uint64_t number = log->count++;
    log->total_ns += duration_ns;
    if (duration_ns > log->max_ns)
        log->max_ns = duration_ns;
    if (!profile->needs.kept_events)
        return;
    if (log->kept.count >= profile->needs.kept_events)
        halve(log);
    if (log->kept.count < profile->needs.kept_events &&
        (duration_ns > log->keep_above_ns ||
         (duration_ns == log->keep_above_ns && (number & (log->keep_every - 1)) == 0)))
        keep(log, profile, *event);
}

void event_log_clear(struct event_log *log)
{
    for (size_t i = 0; i < log->kept.count; i++)
        free((void *)log->kept.items[i].values);
    array_free(&log->kept);
    *log = (struct event_log){log->type, log->duration_field, .keep_every = 1};
}
