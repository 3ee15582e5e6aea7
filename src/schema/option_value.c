/* One option's value, from text. */
#include "schema/options.h"

#include "base/quantity.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The position of `word` among "a|b|c", or -1. */
static int position_of(const char *word, const char *choices)
{
    for (int position = 0;; position++) {
        size_t size = strcspn(choices, "|");
        if (strlen(word) == size && strncasecmp(word, choices, size) == 0)
            return position;
        if (!choices[size])
            return -1;
        choices += size + 1;
    }
}

static bool is_off(const char *value)
{
    return position_of(value, "off|false|no|0") >= 0;
}

static bool malformed(const struct option_type *type, const char *value, struct error *error)
{
    static const char *const examples[] = {
        [OPTION_COUNT] = "a whole number",
        [OPTION_TIME] = "a time with its unit (ns us ms s m h d)",
        [OPTION_SIZE] = "a size (k m g)",
        [OPTION_PERCENT] = "a share such as 1%",
        [OPTION_LIMIT] = "a time such as 10m, or a size such as 100mb",
        [OPTION_FLAG] = "on or off",
        [OPTION_LIST] = NULL};
    const char *expected = examples[type->kind] ? examples[type->kind] : type->argument;
    const char *example = type->fallback ? type->fallback : type->bare;
    if (!example && type->kind == OPTION_TIME)
        example = "30s";
    return error_set(error, "%s%s%.200s is not valid: %s takes %s%s%s%s%s", type->name,
                     *value ? "=" : " without a value", value, type->name, expected,
                     example ? ", as in " : "", example ? type->name : "", example ? "=" : "",
                     example ? example : "");
}

static bool set_amount(const struct option_type *type, int64_t *field, const char *value,
                       struct error *error)
{
    enum quantity_kind quantity = option_quantity(type);
    int64_t amount = 0;
    if (!is_off(value) && !quantity_parse(quantity, value, &amount))
        return malformed(type, value, error);
    if (amount < type->least && (amount || type->required))
        return error_set(error, "%s=%s is too small: the least is %s=%s", type->name, value,
                         type->name, quantity_format(quantity, type->least).text);
    if (type->most && amount > type->most)
        return error_set(error, "%s=%s is too large: the most is %s=%s", type->name, value,
                         type->name, quantity_format(quantity, type->most).text);
    *field = amount;
    return true;
}

/* Here alone letter case matters, since m is a unit of both: 10m is minutes, 10M megabytes. */
static bool parse_limit(struct limit *limit, const char *value)
{
    char last = value[strlen(value) - 1];
    *limit = (struct limit){0};
    if (is_off(value))
        return true;
    if (last >= '0' && last <= '9')
        return false;
    return (last != 'M' && quantity_parse(QUANTITY_TIME, value, &limit->time_ns)) ||
           quantity_parse(QUANTITY_SIZE, value, &limit->bytes);
}

static bool set_text(const struct option_type *type, char *field, const char *value,
                     struct error *error)
{
    bool list = type->kind == OPTION_LIST;
    if (list && strchr(value, '\n'))
        return malformed(type, value, error);
    if (type->check && !type->check(value, error))
        return false;
    if (list ? option_list_add(field, value, strlen(value))
             : snprintf(field, OPTION_TEXT_BYTES, "%s", value) < OPTION_TEXT_BYTES)
        return true;
    return error_set(error, "%s is too long: the limit is %d bytes", type->name,
                     OPTION_TEXT_BYTES - 1);
}

bool option_list_add(char *list, const char *item, size_t size)
{
    char *at = list;
    for (; *at; at += strcspn(at, "\n") + 1)
        if (strncmp(at, item, size) == 0 && at[size] == '\n')
            return true;
    if ((size_t)(at - list) + size + 2 > OPTION_TEXT_BYTES)
        return false;
    sprintf(at, "%.*s\n", (int)size, item);
    return true;
}

bool option_set(const struct option_type *type, struct options *options, const char *value,
                struct error *error)
{
    void *field = option_field(type, options);
    if (!value)
        value = type->kind == OPTION_FLAG ? "on" : type->bare;
    if (!value || !*value)
        return malformed(type, "", error);
    switch (type->kind) {
    case OPTION_FLAG:
        *(bool *)field = position_of(value, "on|true|yes|1") >= 0;
        return *(bool *)field || is_off(value) || malformed(type, value, error);
    case OPTION_CHOICE:
        *(int *)field = position_of(value, type->argument);
        return *(int *)field >= 0 || malformed(type, value, error);
    case OPTION_LIMIT:
        return parse_limit(field, value) || malformed(type, value, error);
    case OPTION_PATH:
    case OPTION_LIST:
        return set_text(type, field, value, error);
    default:
        return set_amount(type, field, value, error);
    }
}

bool option_is_on(const struct option_type *type, const struct options *options)
{
    const void *field = option_field(type, options);
    switch (type->kind) {
    case OPTION_FLAG:
        return *(const bool *)field;
    case OPTION_CHOICE:
        return true;
    case OPTION_LIMIT:
        return ((const struct limit *)field)->time_ns || ((const struct limit *)field)->bytes;
    case OPTION_PATH:
    case OPTION_LIST:
        return *(const char *)field;
    default:
        return *(const int64_t *)field;
    }
}
