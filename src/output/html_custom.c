/* Each type has a table of its events, and one of their fields. A field is the place of a text,
 * since the page's numbers could not hold every long. */
#include "model/custom_series.h"
#include "output/html_parts.h"
#include "schema/custom.h"

#include <inttypes.h>

static const char *const kind_names[FIELD_KIND_COUNT] = {
    [FIELD_COUNT] = "number",   [FIELD_DURATION] = "ns",  [FIELD_BYTES] = "bytes",
    [FIELD_INTEGER] = "number", [FIELD_BOOLEAN] = "text", [FIELD_REAL] = "number",
    [FIELD_TEXT] = "text",      [FIELD_STACK] = "text"};

static uint32_t place_of(struct page *page, enum field_kind kind, union value value)
{
    char number[32] = "";
    if (kind == FIELD_TEXT)
        return page_text(page, value.text);
    if (kind == FIELD_BOOLEAN)
        return page_text(page, value.number ? "true" : "false");
    if (kind == FIELD_REAL)
        (void)snprintf(number, sizeof number, "%.7g", value.real);
    else if (kind != FIELD_STACK)
        (void)snprintf(number, sizeof number, "%" PRId64, value.integer);
    return page_text(page, number);
}

static void write_tables(struct page *page, const struct profile *profile, const char *prefix,
                         const struct event_log *log, const uint32_t *stack_places)
{
    page_table_begin(page, prefix, "custom");
    for (size_t i = 0; i < log->kept.count; i++) {
        const struct event *event = &log->kept.items[i];
        page_table_add(page, page_time(profile, event->time_ns),
                       (int64_t)event->values[CUSTOM_DURATION].number,
                       page_thread(page, profile->catalog, event->thread),
                       page_labels(page, profile->catalog, event->labels),
                       custom_event_failed(event),
                       stack_places[event->values[CUSTOM_STACK].number]);
    }
    page_table_end(page);
    page_table_begin(page, prefix, "fields");
    for (size_t i = 0; i < log->kept.count; i++)
        for (uint32_t at = CUSTOM_FIRST_FIELD; at < log->type->field_count; at++)
            page_table_number(
                page, place_of(page, log->type->fields[at].kind, log->kept.items[i].values[at]));
    page_table_end(page);
}

static json_t *describe(const struct event_log *log)
{
    json_t *fields = json_array();
    for (uint32_t at = CUSTOM_FIRST_FIELD; at < log->type->field_count; at++)
        page_append(fields, json_pack("{ss ss}", "name", log->type->fields[at].name, "kind",
                                      kind_names[log->type->fields[at].kind]));
    return json_pack("{ss sf so}", "name", log->type->name, "count", (double)log->count, "fields",
                     fields);
}

void html_write_custom(struct page *page, const struct profile *profile,
                       const uint32_t *stack_places)
{
    json_t *types = json_array();
    for (size_t i = 0; i < profile->logs.count; i++) {
        const struct event_log *log = &profile->logs.items[i];
        if (!type_is_custom(log->type) || !log->kept.count)
            continue;
        char prefix[24];
        (void)snprintf(prefix, sizeof prefix, "%zu", json_array_size(types));
        write_tables(page, profile, prefix, log, stack_places);
        page_append(types, describe(log));
    }
    page_set(page->data, "custom_types", types);
}
