#include "model/profile.h"

#include "base/mutf8.h"
#include "model/collector.h"
#include "model/event_log.h"
#include "model/intake.h"
#include "schema/event_types.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct profile *profile_new(struct catalog *catalog, const struct selection *selection,
                            struct needs needs)
{
    struct profile *profile = allocate(1, sizeof *profile);
    *profile = (struct profile){
        .catalog = catalog,
        .selection = selection,
        .needs = needs,
        .functions = {.catalog = catalog,
                      .naming = {.split_lines = selection->lines || needs.lines,
                                 .show_lines = selection->lines,
                                 .split_tiers = needs.tiers,
                                 .stable = needs.stable_names}},
        .calls = {.catalog = catalog},
        .closed = true,
        .intake = allocate(1, sizeof *profile->intake),
    };
    array_extend(&profile->functions.list, 1);
    tree_init(&profile->stacks);
    profile->intake->filter = (struct filter){selection, &profile->functions, .has_range = false};
    return profile;
}

void profile_clear(struct profile *profile)
{
    for (size_t i = 0; i < profile->series.count; i++)
        series_clear(profile->series.items[i], profile->needs.moments);
    for (size_t i = 0; i < profile->logs.count; i++)
        event_log_clear(&profile->logs.items[i]);
    calls_clear(&profile->calls);
    intern_free(&profile->contexts);
    tree_free(&profile->stacks);
    tree_init(&profile->stacks);
    profile->counters.count = profile->intake->spans.count = 0;
    profile->start_ns = profile->end_ns = profile->recorded_ns = 0;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    profile_clear(profile);
    for (size_t i = 0; i < profile->series.count; i++)
        series_free(profile->series.items[i]);
    free((void *)profile->series.items);
    array_free(&profile->logs);
    calls_free(&profile->calls);
    tree_free(&profile->stacks);
    functions_free(&profile->functions);
    array_free(&profile->processes);
    intern_free(&profile->process_keys);
    array_free(&profile->settings);
    array_free(&profile->counters);
    texts_free(&profile->inputs);
    texts_free(&profile->notices);
    intake_free(profile->intake);
    free(profile);
}

const char *profile_text(const struct profile *profile, const char *text)
{
    text = catalog_text(profile->catalog, text, strlen(text));
    must(text);
    return text;
}

__attribute__((format(printf, 2, 3))) static const char *printed_text(const struct profile *profile,
                                                                      const char *format, ...)
{
    char *printed;
    va_list arguments;
    va_start(arguments, format);
    must(vasprintf(&printed, format, arguments) >= 0);
    va_end(arguments);
    const char *text = profile_text(profile, printed);
    free(printed);
    return text;
}

void profile_begin_input(struct profile *profile, const char *name)
{
    struct buffer valid = {0}; /* a path may hold any bytes */
    mutf8_append(&valid, name, strlen(name));
    texts_add(&profile->inputs, profile_text(profile, buffer_string(&valid)));
    buffer_free(&valid);
    profile->process = 0;
}

/* As an event, so that outputs which stream events show it too. */
static void add_input_notice(struct profile *profile, const char *text)
{
    struct event notice = {&event_types[EVENT_NOTICE], profile->end_ns,
                           .values = &(union value){.text = text}};
    profile_listener(profile).event(profile, &notice);
}

void profile_end_input(struct profile *profile, const struct reader_status *status)
{
    const char *name = profile->inputs.items[profile->inputs.count - 1];
    profile->bytes += status->bytes;
    profile->damaged_blocks += status->damaged_blocks;
    profile->closed = profile->closed && status->closed;
    if (status->damaged_blocks || status->skipped_bytes)
        add_input_notice(profile,
                         printed_text(profile,
                                      "%s is damaged: %" PRIu64 " of its %" PRIu64
                                      " bytes could not be read, and their events are missing.",
                                      name, status->skipped_bytes, status->bytes));
    if (!status->closed)
        add_input_notice(profile,
                         printed_text(profile,
                                      "%s is cut short: its JVM was killed or is still recording,"
                                      " or the copy is incomplete. What it holds is shown.",
                                      name));
}

struct series *profile_series(const struct profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->series.count; i++)
        if (strcmp(profile->series.items[i]->name, name) == 0)
            return profile->series.items[i];
    return NULL;
}

struct series *profile_main_series(const struct profile *profile)
{
    for (size_t i = 0; i < profile->series.count; i++)
        if (profile->series.items[i]->samples)
            return profile->series.items[i];
    return profile->series.count ? profile->series.items[0] : NULL;
}

const struct event_log *profile_log(const struct profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->logs.count; i++)
        if (strcmp(profile->logs.items[i].type->name, name) == 0)
            return &profile->logs.items[i];
    return NULL;
}

const char *profile_setting(const struct profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->settings.count; i++)
        if (strcmp(profile->settings.items[i].name, name) == 0)
            return profile->settings.items[i].value;
    return NULL;
}

uint64_t profile_counter(const struct profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->counters.count; i++)
        if (strcmp(profile->counters.items[i].name, name) == 0)
            return profile->counters.items[i].value;
    return 0;
}

bool counter_counts_losses(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, ".lost") == 0;
}

uint64_t profile_lost(const struct profile *profile, const char *event)
{
    return profile_counter(profile, printed_text(profile, "%s.lost", event));
}

static int compare_spans(const void *left, const void *right)
{
    return ORDER(((const struct time_span *)left)->from_ns,
                 ((const struct time_span *)right)->from_ns);
}

int64_t profile_duration_ns(const struct profile *profile)
{
    array_sort(&profile->intake->spans, compare_spans);
    int64_t duration_ns = 0;
    int64_t reached_ns = 0;
    for (size_t i = 0; i < profile->intake->spans.count; i++) {
        struct time_span span = profile->intake->spans.items[i];
        if (span.to_ns > reached_ns) {
            duration_ns += span.to_ns - (span.from_ns > reached_ns ? span.from_ns : reached_ns);
            reached_ns = span.to_ns;
        }
    }
    return duration_ns;
}

struct texts profile_warnings(const struct profile *profile)
{
    struct texts warnings = {0};
    for (size_t i = 0; i < profile->notices.count; i++)
        texts_add(&warnings, profile->notices.items[i]);
    for (size_t i = 0; i < profile->calls.patterns.count; i++) {
        if (profile->calls.patterns.items[i].matched)
            continue;
        struct buffer miss = {0};
        /* Its class may have loaded in the part that is missing. */
        bool is_whole = profile->closed && !profile->damaged_blocks;
        calls_describe_miss(&profile->calls.patterns.items[i], is_whole ? "" : " so far", &miss);
        texts_add(&warnings, printed_text(profile, "%s", buffer_string(&miss)));
        buffer_free(&miss);
    }
    for (size_t i = 0; i < profile->counters.count; i++) {
        struct counter counter = profile->counters.items[i];
        const char *suffix = strrchr(counter.name, '.');
        if (counter.value && counter_counts_losses(counter.name))
            texts_add(&warnings,
                      printed_text(profile, "%" PRIu64 " %.*s %s lost while recording.",
                                   counter.value, (int)(suffix - counter.name), counter.name,
                                   counter.value == 1 ? "event was" : "events were"));
    }
    return warnings;
}

const char *profile_title(const struct profile *profile)
{
    if (profile->processes.count > 1)
        return printed_text(profile, "%zu processes", profile->processes.count);
    const struct process *process = profile->processes.items;
    if (profile->processes.count && process->pid)
        return printed_text(profile, "%s (pid %" PRIu64 "%s%s)",
                            *process->main ? process->main : "java", process->pid,
                            *process->host ? " on " : "", process->host);
    if (profile->inputs.count != 1)
        return printed_text(profile, "%zu inputs", profile->inputs.count);
    return basename(profile->inputs.items[0]);
}

const char *thread_name(const struct catalog *catalog, uint32_t thread)
{
    if (!thread)
        return "unknown thread";
    const struct thread_identity *identity = catalog_thread(catalog, thread);
    if (*identity->name)
        return identity->name;
    return identity->is_virtual ? "virtual thread" : "unnamed thread";
}

const char *label_value(const struct catalog *catalog, uint32_t labels, const char *key)
{
    size_t count;
    const struct label *items = catalog_labels(catalog, labels, &count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(items[i].key, key) == 0)
            return items[i].value;
    return NULL;
}
