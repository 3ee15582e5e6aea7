#include "output/html.h"

#include "output/html_parts.h"
#include "schema/event_types.h"

enum {
    MOST_MOMENTS = 1 << 18,
    /* Telling the samples of slow calls from the others takes each one's own time. */
    MOST_MOMENTS_WITH_CALLS = 1 << 22,
    MOST_KEPT_EVENTS = 50000
};

static void write_series(struct page *page, const struct profile *profile, const char *prefix,
                         const struct series *series)
{
    uint32_t *places = html_write_tree(page, prefix, &series->tree, &profile->functions);
    page_table_begin(page, prefix, "samples");
    for (size_t i = 0; i < series->timeline.moments.count; i++) {
        const struct moment *moment = &series->timeline.moments.items[i];
        const struct cell *cell = &series->cells.items[moment->cell];
        page_table_add(page, page_time(profile, moment->time_ns), places[cell->node], cell->context,
                       (int64_t)moment->weight);
    }
    page_table_end(page);
    free(places);
}

static void write_contexts(struct page *page, const struct profile *profile,
                           const uint32_t *stack_places)
{
    page_table_begin(page, NULL, "contexts");
    page_table_add(page, 0, 0, 0);
    for (uint32_t id = 1; id <= intern_count(&profile->contexts); id++) {
        const struct context *context = profile_context(profile, id);
        page_table_add(page, page_thread(page, profile->catalog, context->thread),
                       page_labels(page, profile->catalog, context->labels),
                       stack_places[context->other_stack]);
    }
    page_table_end(page);
}

/* A table of the times of one event and the values of one of its fields. */
static void write_readings(struct page *page, const struct profile *profile, const char *event,
                           const char *field_name)
{
    const struct event_log *log = profile_log(profile, event);
    int field = log ? event_field(log->type, field_name) : -1;
    if (field < 0 || log->type->fields[field].kind > FIELD_BYTES)
        return;
    page_table_begin(page, event, field_name);
    for (size_t i = 0; i < log->kept.count; i++) {
        const struct event *kept = &log->kept.items[i];
        page_table_add(page, page_time(profile, kept->time_ns),
                       (int64_t)kept->values[field].number);
    }
    page_table_end(page);
}

void html_write(FILE *file, const struct profile *profile, uint32_t refresh_ms)
{
    struct page page;
    page_begin(&page, file);
    page_set(page.data, "summaries", json_pack("[o]", html_summary(profile)));
    page_set(page.data, "refresh_ms", json_integer(refresh_ms));
    page_set(page.data, "reverse", json_boolean(profile->selection->reverse));
    page_write_functions(&page, &profile->functions);
    for (size_t i = 0; i < profile->series.count; i++) {
        char prefix[24];
        (void)snprintf(prefix, sizeof prefix, "%zu", i);
        write_series(&page, profile, prefix, profile->series.items[i]);
    }
    uint32_t *stack_places = html_write_tree(&page, "other", &profile->stacks, &profile->functions);
    write_contexts(&page, profile, stack_places);
    write_readings(&page, profile, "gc", "duration_ns");
    write_readings(&page, profile, "gc", "heap_used");
    write_readings(&page, profile, "jvm", "heap_used");
    html_write_calls(&page, profile, stack_places);
    html_write_custom(&page, profile, stack_places);
    free(stack_places);
    page_end(&page);
}

static bool finish(struct output *output, struct error *error)
{
    (void)error;
    html_write(output->file, output->profile, 0);
    return true;
}

/* Tracing shows in the recording's header, before any samples are merged. */
static void keep_times_when_tracing(struct output *output, const struct event *event)
{
    struct profile *profile = output->profile;
    bool has_calls = profile->calls.methods.count || event->type->flags & EVENT_CUSTOM;
    if (!has_calls || profile->needs.moments == MOST_MOMENTS_WITH_CALLS)
        return;
    profile->needs.moments = MOST_MOMENTS_WITH_CALLS;
    for (size_t i = 0; i < profile->series.count; i++)
        if (!profile->series.items[i]->is_custom)
            profile->series.items[i]->timeline.limit = MOST_MOMENTS_WITH_CALLS;
}

const struct format format_html = {
    .name = "html",
    .summary = "one page with flame graphs, a timeline and tables",
    .extensions = {".html", ".htm"},
    .needs = {.lines = true,
              .tiers = true,
              .calls = true,
              .callers_first = true,
              .moments = MOST_MOMENTS,
              .kept_events = MOST_KEPT_EVENTS},
    .event = keep_times_when_tracing,
    .finish = finish,
};
