/* Whole sets of options: parsing, printing and merging. */
#include "schema/options.h"

#include "base/array.h"
#include "base/nearest.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#define BLANKS " \t\r\n"

void options_init(struct options *options)
{
    struct error unused;
    memset(options, 0, sizeof *options);
    for (const struct option_type *type = option_types; type->name; type++)
        if (type->fallback)
            option_set(type, options, type->fallback, &unused);
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    for (size_t size = strlen(text); size && strchr(BLANKS, text[size - 1]); size--)
        text[size - 1] = '\0';
    return text;
}

/* What to write for an option that people know from async-profiler or Flight Recorder, or NULL. */
static const char *advice_for(const char *name)
{
    static const char *const advice[][2] = {
        {"start", "leave it out, since loading the agent starts a recording"},
        {"event", "CPU time is always sampled; add wall, alloc, live, lock or trace=PATTERN"},
        {"timeout", "the nearest is 'duration'"},
        {"loop", "the nearest is 'rotate'"},
        {"jstackdepth", "the nearest is 'depth'"},
        {"filename", "the nearest is 'file'"},
        {"maxage", "the nearest is 'keep'"},
        {"maxsize", "the nearest is 'keep'"},
        {"threads", "threads are always recorded; give --threads to sampler convert"},
        {"jfr", "sampler convert makes that format from the recording"},
        {"collapsed", "sampler convert makes that format from the recording"},
        {"flamegraph", "sampler convert makes a page from the recording"},
        {"help", "sampler start --help lists the options"},
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (strcasecmp(name, advice[i][0]) == 0)
            return advice[i][1];
    return NULL;
}

static bool parse_item(struct options *options, char *item, struct error *error)
{
    char *value = item;
    const char *name = trim(strsep(&value, "="));
    if (!*name && !value)
        return true;
    struct nearest nearest = {.typed = name};
    for (const struct option_type *type = option_types; type->name; type++)
        if (strcasecmp(name, type->name) == 0)
            return option_set(type, options, value ? trim(value) : NULL, error);
    const char *advice = advice_for(name);
    if (advice)
        return error_set(error, "unknown option '%s'; %s", name, advice);
    for (const struct option_type *type = option_types; type->name; type++)
        nearest_offer(&nearest, type->name);
    return error_set(error, "unknown option '%.200s'; the nearest is '%s'", name, nearest.name);
}

/* Copies up to the next separating comma, and returns what follows it. */
static const char *take_item(const char *text, char *item)
{
    for (; *text && *text != ','; text++) {
        text += text[0] == '\\' && (text[1] == ',' || text[1] == '\\');
        *item++ = *text;
    }
    *item = '\0';
    return text + (*text == ',');
}

bool options_parse(struct options *options, const char *text, struct error *error)
{
    options_init(options);
    size_t size = text ? strlen(text) : 0;
    if (size > OPTIONS_MAX_BYTES)
        return error_set(error, "the options are too long: the limit is %d bytes",
                         OPTIONS_MAX_BYTES);
    char *item = malloc(size + 1);
    bool ok = item || error_set(error, "out of memory");
    while (ok && item && text && *text) {
        text = take_item(text, item);
        ok = parse_item(options, item, error);
    }
    if (ok && options->live && !options->alloc_bytes)
        ok = parse_item(options, (char[]){"alloc"}, error);
    free(item);
    return ok && options_check(options, error);
}

static void put_item(struct buffer *out, const char *name, const char *value, size_t size)
{
    buffer_printf(out, ",%s%s", name, size ? "=" : "");
    for (size_t i = 0; i < size; i++) {
        if (value[i] == ',' || value[i] == '\\')
            buffer_byte(out, '\\');
        buffer_byte(out, (uint8_t)value[i]);
    }
}

static void put_amount(struct buffer *out, const char *name, enum quantity_kind quantity,
                       int64_t amount)
{
    buffer_printf(out, ",%s=%s", name, amount ? quantity_format(quantity, amount).text : "off");
}

static void put_option(struct buffer *out, const struct option_type *type, const void *field)
{
    const char *text = field;
    const struct limit *limit = field;
    switch (type->kind) {
    case OPTION_FLAG:
        put_item(out, type->name, "off", *(const bool *)field ? 0 : strlen("off"));
        break;
    case OPTION_CHOICE:
        text = type->argument;
        for (int skip = *(const int *)field; skip > 0; skip--)
            text += strcspn(text, "|") + 1;
        put_item(out, type->name, text, strcspn(text, "|"));
        break;
    case OPTION_LIMIT:
        put_amount(out, type->name, limit->bytes ? QUANTITY_SIZE : QUANTITY_TIME,
                   limit->bytes + limit->time_ns);
        break;
    case OPTION_PATH:
        put_item(out, type->name, text, strlen(text));
        break;
    case OPTION_LIST:
        for (; *text; text += strcspn(text, "\n") + 1)
            put_item(out, type->name, text, strcspn(text, "\n"));
        break;
    default:
        put_amount(out, type->name, option_quantity(type), *(const int64_t *)field);
    }
}

static bool is_same(const struct option_type *type, const struct options *left,
                    const struct options *right)
{
    const void *one = option_field(type, left);
    const void *other = option_field(type, right);
    switch (type->kind) {
    case OPTION_FLAG:
        return memcmp(one, other, sizeof(bool)) == 0;
    case OPTION_CHOICE:
        return memcmp(one, other, sizeof(int)) == 0;
    case OPTION_LIMIT:
        return memcmp(one, other, sizeof(struct limit)) == 0;
    case OPTION_PATH:
    case OPTION_LIST:
        return strcmp(one, other) == 0;
    default:
        return memcmp(one, other, sizeof(int64_t)) == 0;
    }
}

bool options_equal(const struct options *left, const struct options *right)
{
    for (const struct option_type *type = option_types; type->name; type++)
        if (!is_same(type, left, right))
            return false;
    return true;
}

void options_format(const struct options *options, struct buffer *out)
{
    struct options defaults;
    struct buffer items = {0};
    options_init(&defaults);
    for (const struct option_type *type = option_types; type->name; type++)
        if (!is_same(type, options, &defaults))
            put_option(&items, type, option_field(type, options));
    if (items.size)
        buffer_append(out, items.bytes + 1, items.size - 1);
    out->failed |= items.failed;
    buffer_free(&items);
}

static void merge_option(enum option_kind kind, void *finest, const void *wanted)
{
    int64_t *amount = finest;
    switch (kind) {
    case OPTION_FLAG:
        *(bool *)finest = true;
        break;
    case OPTION_CHOICE:
        *(int *)finest = MAX(*(int *)finest, *(const int *)wanted);
        break;
    case OPTION_COUNT:
        *amount = MAX(*amount, *(const int64_t *)wanted);
        break;
    case OPTION_LIST:
        for (const char *item = wanted; *item; item += strcspn(item, "\n") + 1)
            option_list_add(finest, item, strcspn(item, "\n"));
        break;
    case OPTION_LIMIT:
    case OPTION_PATH:
        break;
    default:
        if (!*amount || *(const int64_t *)wanted < *amount)
            *amount = *(const int64_t *)wanted;
    }
}

void options_merge(struct options *finest, const struct options *wanted)
{
    for (const struct option_type *type = option_types; type->name; type++)
        if (option_is_on(type, wanted))
            merge_option(type->kind, option_field(type, finest), option_field(type, wanted));
}

bool option_has_event(const struct option_type *type, const char *event)
{
    for (const char *name = type->events; name && *name; name += strspn(name, " ")) {
        size_t size = strcspn(name, " ");
        if (strncmp(name, event, size) == 0 && !event[size])
            return true;
        name += size;
    }
    return false;
}
