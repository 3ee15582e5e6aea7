#include "base/quantity.h"

#include "base/time.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct unit {
    const char *name;
    int64_t worth;
};

/* Largest first. Of equal units the first is the one printed. */
static const struct unit *const units[] = {
    [QUANTITY_COUNT] = (const struct unit[]){{"", 1}, {0}},
    [QUANTITY_TIME] = (const struct unit[]){{"d", 86400 * SECOND},
                                            {"h", 3600 * SECOND},
                                            {"m", 60 * SECOND},
                                            {"min", 60 * SECOND},
                                            {"s", SECOND},
                                            {"sec", SECOND},
                                            {"ms", MILLISECOND},
                                            {"us", MICROSECOND},
                                            {"\u00b5s", MICROSECOND},
                                            {"ns", 1},
                                            {0}},
    [QUANTITY_SIZE] = (const struct unit[]){{"gb", 1 << 30},
                                            {"g", 1 << 30},
                                            {"gib", 1 << 30},
                                            {"mb", 1 << 20},
                                            {"m", 1 << 20},
                                            {"mib", 1 << 20},
                                            {"k", 1 << 10},
                                            {"kb", 1 << 10},
                                            {"kib", 1 << 10},
                                            {"b", 1},
                                            {"", 1},
                                            {0}},
    [QUANTITY_PERCENT] = (const struct unit[]){{"%", 10000}, {"ppm", 1}, {"", 10000}, {0}},
};

/* strcasecmp would follow the locale, in which the capital of i need not be I. */
static bool is_unit(const char *text, const char *name)
{
    for (; *name; text++, name++)
        if (*text != *name && !(*name >= 'a' && *name <= 'z' && *text == *name - 'a' + 'A'))
            return false;
    return !*text;
}

bool quantity_parse(enum quantity_kind quantity, const char *text, int64_t *amount)
{
    enum {
        MAX_DIGITS = 19
    };
    __uint128_t digits = 0;
    __uint128_t divisor = 1;
    int count = 0;
    for (bool fraction = false;; text++) {
        if (*text == '.' && !fraction && quantity != QUANTITY_COUNT) {
            fraction = true;
            continue;
        }
        if (*text < '0' || *text > '9' || ++count > MAX_DIGITS)
            break;
        digits = digits * 10 + (unsigned)(*text - '0');
        divisor *= fraction ? 10 : 1;
    }
    text += strspn(text, " ");
    const struct unit *unit = units[quantity];
    while (unit->name && !is_unit(text, unit->name))
        unit++;
    __uint128_t total = (digits * (uint64_t)unit->worth + divisor - 1) / divisor;
    if (!count || total > INT64_MAX || (!unit->name && (digits || *text)))
        return false;
    *amount = (int64_t)total;
    return true;
}

struct quantity_text quantity_format(enum quantity_kind quantity, int64_t amount)
{
    const struct unit *unit = units[quantity];
    while (amount % unit->worth)
        unit++;
    struct quantity_text result;
    snprintf(result.text, sizeof result.text, "%" PRId64 "%s", amount / unit->worth,
             amount ? unit->name : "");
    return result;
}
