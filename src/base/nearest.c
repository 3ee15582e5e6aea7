#include "base/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_BYTES = 255
};

static bool same(char left, char right)
{
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

size_t edit_distance(const char *left, const char *right)
{
    size_t height = strnlen(left, MAX_BYTES);
    size_t width = strnlen(right, MAX_BYTES);
    size_t rows[3][MAX_BYTES + 1];
    for (size_t x = 0; x <= width; x++)
        rows[0][x] = x;
    for (size_t y = 1; y <= height; y++) {
        size_t *row = rows[y % 3];
        const size_t *above = rows[(y - 1) % 3];
        row[0] = y;
        for (size_t x = 1; x <= width; x++) {
            row[x] = MIN(above[x], row[x - 1]) + 1;
            row[x] = MIN(row[x], above[x - 1] + !same(left[y - 1], right[x - 1]));
            if (x > 1 && y > 1 && same(left[y - 1], right[x - 2]) &&
                same(left[y - 2], right[x - 1]))
                row[x] = MIN(row[x], rows[(y - 2) % 3][x - 2] + 1);
        }
    }
    return rows[height % 3][width];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
    size_t distance = edit_distance(nearest->typed, name);
    /* A name that was cut short is as near as one slip. */
    if (distance && strlen(nearest->typed) > 1 && strstr(name, nearest->typed) == name)
        distance = 1;
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}
