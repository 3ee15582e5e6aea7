/* Amounts with units, as people type and read them, whatever the locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum quantity_kind {
    QUANTITY_COUNT,  /* 2048 */
    QUANTITY_TIME,   /* 0.5ms, in nanoseconds */
    QUANTITY_SIZE,   /* 512k, in bytes */
    QUANTITY_PERCENT /* 1%, in parts per million */
};

struct quantity_text {
    char text[32];
};

/* False unless all of `text` is such an amount. Units take any letter case; 0 needs none. */
bool quantity_parse(enum quantity_kind quantity, const char *text, int64_t *amount);
/* Exact, in the largest unit that divides the amount, so that it parses to the same. */
struct quantity_text quantity_format(enum quantity_kind quantity, int64_t amount);
