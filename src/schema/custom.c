#include "schema/custom.h"

#include "base/array.h"
#include "base/quantity.h"
#include "schema/event_types.h"
#include "schema/trace_pattern.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    ITEM_BYTES = 2 * CUSTOM_NAME_BYTES
};

/* Leaves the glob in `glob`, and changes `wish` by what follows it. */
static bool parse_item(const char *item, size_t size, char glob[ITEM_BYTES],
                       struct custom_wish *wish)
{
    if (snprintf(glob, ITEM_BYTES, "%.*s", (int)size, item) >= ITEM_BYTES)
        return false;
    char *rest = glob;
    strsep(&rest, ":");
    for (const char *part; (part = strsep(&rest, ":"));) {
        if (strcasecmp(part, "stack") == 0 || strcasecmp(part, "nostack") == 0)
            wish->stack = strcasecmp(part, "stack") == 0;
        else if (!quantity_parse(QUANTITY_TIME, part, &wish->threshold_ns))
            return false;
    }
    return *glob;
}

bool custom_item_check(const char *item, struct error *error)
{
    char glob[ITEM_BYTES];
    return parse_item(item, strlen(item), glob, &(struct custom_wish){0}) ||
           error_set(error,
                     "custom=%.200s: expected an event's name, and after colons a time, stack or "
                     "nostack, as in shop.Payment:10ms:nostack",
                     item);
}

bool custom_name_check(const char *name, struct error *error)
{
    if (!*name || strlen(name) >= CUSTOM_NAME_BYTES || strpbrk(name, ":*\n"))
        return error_set(error, "a name has 1 to %d bytes, and no colon, star or newline",
                         CUSTOM_NAME_BYTES - 1);
    bool is_taken = strcmp(name, CUSTOM_NONE) == 0 || strcmp(name, "custom") == 0;
    for (size_t id = 0; id < EVENT_ID_COUNT; id++)
        is_taken |= strcmp(name, event_types[id].name) == 0;
    return !is_taken ||
           error_set(error, "the name is the profiler's own; add a prefix, as in shop.%s", name);
}

struct custom_wish custom_wish_of(const char *items, const struct custom_type *type)
{
    struct custom_wish all = {.threshold_ns = CUSTOM_UNWANTED};
    for (const char *end; (end = strchr(items, '\n')); items = end + 1) {
        char glob[ITEM_BYTES];
        struct custom_wish one = type->usual;
        if (!parse_item(items, (size_t)(end - items), glob, &one) ||
            !trace_glob_matches(glob, type->type.name))
            continue;
        all.stack |= one.stack;
        if (one.threshold_ns < all.threshold_ns)
            all.threshold_ns = one.threshold_ns;
    }
    return all;
}

bool custom_event_failed(const struct event *event)
{
    static const char *const names[] = {"error", "failed", "threw"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        int at = event_field(event->type, names[i]);
        enum field_kind kind = at < 0 ? FIELD_KIND_COUNT : event->type->fields[at].kind;
        if ((kind == FIELD_BOOLEAN && event->values[at].number) ||
            (kind == FIELD_TEXT && *event->values[at].text))
            return true;
    }
    return false;
}
